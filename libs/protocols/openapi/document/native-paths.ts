import type { JsonObject } from '#base/json';
import {
  flag,
  inPath,
  inQuery,
  json,
  listOf,
  long,
  oneOfTexts,
  operationIn,
  parameter,
  record,
  ref,
  text,
} from './parts.js';
import type { Operation, Paths, Schema } from './parts.js';

export const NATIVE_TAG = 'Cadastre';

type Details = Partial<Pick<Operation, 'parameters' | 'body' | 'replies'>>;

function operation(id: string, summary: string, reply: Schema, details: Details = {}): JsonObject {
  const replies = { 200: json('OK', reply), ...details.replies };
  return operationIn('Problem_v1')({ ...details, tag: NATIVE_TAG, id: `${id}_v1`, summary, replies });
}

function get(id: string, summary: string, parameters: JsonObject[], reply: Schema): Paths[string] {
  return { get: operation(id, summary, reply, { parameters }) };
}

function post(id: string, summary: string, parameters: JsonObject[], reply: Schema, body?: Schema): Paths[string] {
  return { post: operation(id, summary, reply, { parameters, body }) };
}

const MOMENT = 'A sequence or an ISO time.';
const texts = listOf(text);
const urn = parameter('Urn_v2');
const asOf = inQuery('asOf', text, MOMENT);
const limit = inQuery('limit', long);
const paging = [limit, inQuery('cursor', text, 'From the page before. The last page has none.')];
const dryRun = inQuery('dryRun', flag, 'Report what would happen, and change nothing.');
const selection = [
  inQuery('type', texts, 'Entity types.'),
  inQuery('filter', texts, '`field:value`.'),
  inQuery('includeDeleted', flag, 'Include soft-deleted entities.'),
];
const changes = listOf(ref('Change_v1'));
const edges = listOf(ref('LineageEdge_v1'));

const WRITES_AND_READS: Paths = {
  '/api/v1/proposals': {
    post: operation('propose', 'Write', ref('Receipt_v1'), {
      parameters: [dryRun, inQuery('atomic', { ...flag, default: true }, 'False lets each proposal stand alone.')],
      body: listOf(ref('Proposal_v1')),
      replies: { 422: json('At least one proposal was rejected.', ref('Receipt_v1')) },
    }),
  },
  '/api/v1/entities/{urn}': get('getEntity', 'Read an entity', [urn, asOf, inQuery('aspect', texts)], ref('Entity_v1')),
  '/api/v1/entities/{urn}/aspects/{aspect}': get(
    'getAspect',
    'Read one version of an aspect',
    [urn, inPath('aspect'), parameter('AspectVersion_v2')],
    ref('Aspect_v1'),
  ),
  '/api/v1/entities/{urn}/timeseries/{aspect}': get(
    'getPoints',
    'Read timeseries points, newest first',
    [
      urn,
      inPath('aspect'),
      inQuery('start', long),
      inQuery('end', long),
      inQuery('loggedThrough', text, MOMENT),
      limit,
    ],
    record({ points: listOf(ref('Aspect_v1')) }),
  ),
  '/api/v1/whoami': get(
    'whoami',
    'Show who the caller is and may do',
    [inQuery('urn', text, 'The entity that `actions` is about.')],
    record({ auth: flag, 'actor?': text, operations: texts, actions: texts }),
  ),
};

const LOG: Paths = {
  '/api/v1/entities/{urn}/history': get(
    'getHistory',
    "List an entity's changes, newest first",
    [urn, inQuery('aspect', text), ...paging],
    record({ changes, 'cursor?': text }),
  ),
  '/api/v1/changes': get(
    'getChanges',
    'Follow the log; as server-sent events with `Accept: text/event-stream`',
    [
      inQuery('after', long, 'The `through` of the page before.'),
      inQuery('since', text, MOMENT),
      inQuery('until', text, MOMENT),
      limit,
      inQuery('wait', { type: 'number' }, 'Seconds to wait for a change.'),
      ...['entityType', 'aspect', 'urn', 'runId'].map((name) => inQuery(name, text)),
    ],
    record({ changes, through: long, head: long }),
  ),
  '/api/v1/rejections': get(
    'getRejections',
    'List the rejections that their senders did not see',
    paging,
    record({ rejections: listOf(ref('Rejection_v1')), 'cursor?': text }),
  ),
};

const INDEX: Paths = {
  '/api/v1/search': get(
    'search',
    'Search',
    [
      inQuery('q', text, '`*` matches everything.'),
      ...selection,
      inQuery('sort', texts),
      ...paging,
      inQuery('facets', texts),
      inQuery('facetLimit', long),
      inQuery('correct', { ...flag, default: true }, 'Correct typos if nothing is found.'),
    ],
    record({
      total: long,
      results: listOf(ref('SearchHit_v1')),
      facets: listOf(ref('Facet_v1')),
      'cursor?': text,
      'correctedText?': text,
    }),
  ),
  '/api/v1/autocomplete': get(
    'autocomplete',
    'Complete a name',
    [inQuery('q', text), ...selection, limit],
    record({ results: listOf(ref('Summary_v1')) }),
  ),
  '/api/v1/browse': get(
    'browse',
    'List one place in the tree of platforms and containers',
    [inQuery('path', texts, 'The `id` of each group on the way down.'), ...selection, ...paging],
    record({
      groups: listOf(record({ id: text, name: text, count: long })),
      entities: listOf(ref('Summary_v1')),
      total: long,
      'cursor?': text,
    }),
  ),
  '/api/v1/lineage/{urn}': get(
    'getLineage',
    'Walk lineage from an entity or a column',
    [
      urn,
      inQuery('direction', { ...oneOfTexts('upstream', 'downstream'), default: 'downstream' }),
      inQuery('depth', long, 'Without it, all.'),
      asOf,
      limit,
      inQuery('includeRemoved', flag),
    ],
    record({ nodes: listOf(record({ urn: text, distance: long })), edges, truncated: flag }),
  ),
  '/api/v1/lineage/{urn}/columns': get(
    'getColumnLineage',
    "List the lineage edges at an entity's columns",
    [urn, asOf],
    record({ edges }),
  ),
};

const OPERATIONS: Paths = {
  '/api/v1/runs': get(
    'getRuns',
    'List runs, newest first',
    paging,
    record({ runs: listOf(ref('Run_v1')), 'cursor?': text }),
  ),
  '/api/v1/runs/{id}': get(
    'getRun',
    "List a run's changes",
    [inPath('id'), ...paging],
    record({ run: ref('Run_v1'), changes, 'cursor?': text }),
  ),
  '/api/v1/runs/{id}/rollback': post('rollback', 'Undo a run', [inPath('id'), dryRun], ref('Rollback_v1')),
  '/api/v1/purge': post(
    'purge',
    'Erase an entity or an aspect from the whole log',
    [],
    record({ sequence: long, erased: long, rejections: long }),
    record({ urn: text, 'aspect?': text }),
  ),
  '/api/v1/trim': post(
    'trim',
    'Drop the history before a moment',
    [],
    record({ sequence: long, trimmedThrough: long, removed: long }),
    record({ before: { ...text, description: MOMENT } }),
  ),
  '/api/v1/export': {
    get: operation(
      'export',
      'Export the log, or the current values',
      {},
      {
        parameters: [inQuery('current', flag)],
        replies: {
          200: {
            description: 'The log as JSON Lines, or with `current` an array of proposals.',
            content: {
              'application/x-ndjson': { schema: text },
              'application/json': { schema: listOf(ref('Proposal_v1')) },
            },
          },
        },
      },
    ),
  },
  '/api/v1/verify/log': post('verifyLog', 'Check the log, and the current values against it', [], ref('Verdict_v1')),
  '/api/v1/replica': get(
    'getReplica',
    "Show a broker's place in the log, and its failing plugins",
    [],
    record({
      sequence: long,
      'head?': long,
      trimmedThrough: long,
      rebuilding: flag,
      pluginFailures: listOf(record({ plugin: text, count: long, sequence: long, message: text })),
    }),
  ),
  '/api/v1/verify/replica': post(
    'verifyReplica',
    'Compare the replica with one rebuilt from the log',
    [inQuery('repair', flag)],
    ref('Verdict_v1'),
  ),
};

/** The routes of `/api/v1`. A test holds this list to the routes that a server registers. */
export const NATIVE_PATHS: Paths = { ...WRITES_AND_READS, ...LOG, ...INDEX, ...OPERATIONS };
