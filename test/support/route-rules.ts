import { traceparentOf } from '#protocols/datahub-wire';
import { datasetUrn, mcp } from './server.js';
import { CATALOG, datasource } from './tables.js';

/** A dataset and a table that a request is aimed at. */
export interface Subject {
  readonly urn: string;
  readonly table: string;
}

/**
 * | Kind        | Who gets what                                                          |
 * | ----------- | ---------------------------------------------------------------------- |
 * | `open`      | Anybody; it shows no entity                                            |
 * | `token`     | Any principal; it shows no entity                                      |
 * | `one`       | Reads the subject: 403 without `READ`                                  |
 * | `named`     | Reads the entities that it is given, and leaves out the unreadable     |
 * | `list`      | Reads entities that it was not given, and leaves out the unreadable    |
 * | `write`     | Writes the subject: refused without `WRITE`                            |
 * | `operation` | 403 without a grant of its own                                         |
 */
export type Kind = 'open' | 'token' | 'one' | 'named' | 'list' | 'write' | 'operation';

export interface Rule {
  readonly kind: Kind;
  readonly query?: string;
  readonly body?: unknown;
  /** For the route's `:names` and `*`, where the defaults do not fit. */
  readonly parameters?: Record<string, string>;
  /** What a write without the grant gets, if not 403; or what a `token` route answers to this request. */
  readonly refusal?: number;
  /** A write that compares with what is stored, so that it refuses a role that may not read. */
  readonly needsRead?: boolean;
}

/** A rule for every route, as `METHOD path`. Alternatives in braces stand for several routes. */
export function routeRules({ urn, table }: Subject): Map<string, Rule> {
  const id = encodeURIComponent(urn);
  const value = { description: 'rewritten' };
  const proposal = mcp(urn, 'datasetProperties', value);
  const patch = { patch: [{ op: 'add', path: '/name', value: 'patched' }] };
  const snapshot = { urn, aspects: [{ 'com.linkedin.dataset.DatasetProperties': value }] };
  const [, platform, name] = /dataPlatform:(\w+),([^,]+)/.exec(urn);
  const facets = { documentation: value };
  const event = { eventTime: '2026-01-01T00:00:00Z', producer: 'test', dataset: { namespace: platform, name, facets } };
  const points = { aspect: 'datasetProfile' };
  const tables = `${CATALOG}/schemas/:schema/tables`;
  const sync = `{,${CATALOG}}/sync`;
  const graphql = `{
    searchAcrossEntities(input: {query: "*", types: [DATASET]}) { searchResults { entity { urn } } facets { aggregations { value } } }
    scrollAcrossLineage(input: {urn: ${JSON.stringify(urn)}, direction: DOWNSTREAM}) { searchResults { entity { urn } } }
  }`;

  const rules: Record<string, Kind | Rule> = {
    'GET /{health,ready,config,api/v1/whoami}': 'open',
    'GET /{,ui,ui/:page,ui/assets/:name}': 'open',
    'GET /openapi{,/swagger-ui/index.html,/assets/:file}': 'open',
    'GET /schema-registry/api/{subjects,schemas/ids/:id,subjects/:subject/versions,subjects/:subject/versions/:version}':
      'open',
    'POST /schema-registry/api/subjects/:subject{,/versions}': 'open',
    'GET /{metrics,openapi/v3/api-docs,openapi/v1/registry/models/entity/specifications}': 'token',
    'GET /druid/*': 'token',
    'POST /api/v1/sign-in': 'token',
    'GET /auth/{sign-in,callback}': 'open',
    'POST /api/v1/sign-out': 'open',
    'GET /{api/v1/tokens,sync/credential}': 'token',
    'POST /api/v1/tokens': { kind: 'token', body: { name: 'laptop' } },
    'DELETE /api/v1/tokens/:id': 'token',
    'DELETE /api/v1/sign-ins/:actor': { kind: 'operation', parameters: { actor: 'urn:li:corpuser:ana' } },
    'GET /api/v1/{alarms,alerts,subscriptions,subscriptions/:name}': 'token',
    'POST /api/v1/subscriptions/:name/{test,replay}': { kind: 'token', query: 'after=0' },
    'DELETE /api/v1/subscriptions/:name': 'token',
    'POST /api/v1/subscriptions': { kind: 'token', body: {}, refusal: 400 },
    'POST /sync/{reach,impact}': { kind: 'operation', body: { scope: null, origins: [], questions: [], named: [] } },

    'GET /api/v1/entities/:urn{,/aspects/:aspect,/history}': 'one',
    'GET /api/v1/entities/:urn/timeseries/:aspect': { kind: 'one', parameters: points },
    'GET /api/v1/assets/:urn{,/checks}': 'one',
    'GET /api/v1/checks': 'token',
    'GET /api/v1/lineage/:urn{,/columns}': 'one',
    'GET /api/v1/impact/:urn': 'one',
    'GET /api/v1/{changes,rejections}': { kind: 'list', query: 'limit=1000' },
    'GET /api/v1/pipelines/:name/entities': { kind: 'list', parameters: { name: 'load' } },
    'GET /api/v1/moment': { kind: 'token', query: 'asOf=2100-01-01' },
    'GET /api/v1/{search,ask,autocomplete}': { kind: 'list', query: 'q=ledger' },
    'GET /api/v1/sheet': { kind: 'list', query: 'q=ledger' },
    'POST /api/v1/sheet': {
      kind: 'write',
      body: { file: btoa(`urn,description\n"${urn}",rewritten`) },
      refusal: 400,
      needsRead: true,
    },
    'GET /api/v1/{browse,twins}': 'list',
    'POST /api/v1/twins': { kind: 'write', body: { decision: 'split', names: [urn, datasetUrn('own_ledger')] } },
    'POST /api/v1/proposals': { kind: 'write', body: [proposal], refusal: 422 },
    'POST {,/openapi/openlineage}/api/v1/lineage': { kind: 'write', body: event },
    'POST /api/v1/lineage/batch': { kind: 'write', body: [event], refusal: 200 },
    'POST /mcp': {
      kind: 'list',
      body: {
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name: 'find_assets', arguments: { question: 'ledger' } },
      },
    },
    '{GET,DELETE} /mcp': { kind: 'token', refusal: 405 },
    'POST /api/graphql': { kind: 'list', body: { query: graphql } },

    'GET /api/v1/{runs,runs/:id,runs/:id/summary,replica}': 'operation',
    'GET /api/v1/export': { kind: 'operation', query: 'current' },
    'POST /api/v1/{verify/log,verify/replica}': 'operation',
    'POST /api/v1/runs/:id/rollback': { kind: 'operation', query: 'dryRun' },
    'POST /api/v1/purge': { kind: 'operation', body: { urn, aspect: 'embed' } },
    'POST /api/v1/trim': { kind: 'operation', body: { before: '2000-01-01' } },
    'POST /runs/actions/{list,describe,rollback}': { kind: 'operation', body: { runId: 'load', dryRun: true } },
    [`GET ${sync}/{delta,head,model}`]: 'operation',
    [`POST ${sync}/hold`]: { kind: 'operation', body: { id: 'a', name: 'a reader', sequence: null } },

    'GET /aspects/*': { kind: 'one', query: 'aspect=datasetProperties&version=1' },
    'GET /entitiesV2/*': 'one',
    'GET /entitiesV2': { kind: 'named', query: `ids=List(${id})` },
    'GET /relationships': { kind: 'one', query: `urn=${id}&direction=INCOMING&types=DownstreamOf` },
    'POST /aspects/actions/getTimeseriesAspectValues': { kind: 'one', body: { urn, ...points } },
    'POST /entities/actions/{search,listUrns}': { kind: 'list', body: { entity: 'dataset', input: '*' } },
    'POST /aspects/actions/getCount': { kind: 'token', body: { aspect: 'datasetProperties' } },
    'POST /aspects/actions/ingestProposal': { kind: 'write', body: { proposal } },
    'POST /aspects/actions/ingestProposalBatch': { kind: 'write', body: { proposals: [proposal], async: 'true' } },
    'POST /entities/actions/ingest': { kind: 'write', body: { entity: { value: { DatasetSnapshot: snapshot } } } },
    'POST /entities/actions/{delete,deleteReferences}': { kind: 'write', body: { urn } },

    'GET /openapi/{v2,v3}/entity/:type/:urn{,/:aspect}': 'one',
    'GET /openapi/v2/timeline/v1/:urn': 'one',
    'GET /openapi/v1/events/poll': {
      kind: 'list',
      query: 'topic=PlatformEvent_v1&offsetId=0-0&limit=5000&pollTimeoutSeconds=0',
    },
    'GET /openapi/{v2,v3}/relationship/:type/:urn': {
      kind: 'list',
      query: 'relationshipType[]=DownstreamOf&direction=INCOMING',
    },
    'GET /openapi/relationships/v1': {
      kind: 'one',
      query: `urn=${id}&direction=INCOMING&relationshipTypes=DownstreamOf`,
    },
    'POST /openapi/v3/entity/:type/batchGet': { kind: 'named', body: [{ urn }] },
    'POST /openapi/v3/entity/generic/batchGet': { kind: 'named', body: { dataset: [{ urn }] } },
    'POST /openapi/v2/entity/batch/:type': { kind: 'named', body: { urns: [urn] } },
    'GET /openapi/{v2,v3}/entity/:type': 'list',
    'GET /openapi/{v2,v3}/relationship/:name': { kind: 'list', parameters: { name: 'DownstreamOf' } },
    'GET /openapi/{v2,v3}/timeseries/:type/:aspect': { kind: 'list', parameters: points },
    'POST /openapi/v3/{entity,relationship,lineage}/scroll': { kind: 'list', query: 'count=500', body: {} },
    'POST /openapi/{v2,v3}/entity/:type': { kind: 'write', body: [{ urn, datasetProperties: { value } }] },
    'PATCH /openapi/v3/entity/:type': { kind: 'write', body: [{ urn, datasetProperties: { value: patch } }] },
    'POST /openapi/{v2,v3}/entity/:type/:urn/:aspect': {
      kind: 'write',
      query: 'createIfNotExists=false',
      body: { value },
    },
    'PATCH /openapi/{v2,v3}/entity/:type/:urn/:aspect': { kind: 'write', body: patch },
    'POST /openapi/entities/v1': {
      kind: 'write',
      body: [{ entityType: 'dataset', entityUrn: urn, aspect: { __type: 'DatasetProperties', ...value } }],
    },
    'POST /openapi/v1/trace/write/:trace': {
      kind: 'one',
      parameters: { trace: traceparentOf({ storedRejections: { first: 1, count: 2 } }) },
      body: { [urn]: ['datasetProperties'] },
    },
    'DELETE /openapi/{v2,v3}/entity/:type/*': 'write',

    [`GET ${tables}/:name`]: 'one',
    [`GET ${sync}/schemas/:schema/:name`]: 'one',
    [`GET ${CATALOG}/{schemas,entry/tables,schemas/:schema/tables}`]: { kind: 'list', query: 'format=metadata' },
    [`GET ${sync}/{tables,schemas/:schema}`]: 'list',
    [`POST ${tables}/:name`]: { kind: 'write', query: 'overwrite=true', body: datasource() },
    [`POST ${tables}/:name/edit`]: { kind: 'write', body: { type: 'hideColumns', columns: ['a'] } },
    [`DELETE ${tables}/:name`]: 'write',
    [`POST {/sync/delta,${CATALOG}/sync/delta,/druid/broker/v1/catalog/sync}`]: {
      kind: 'operation',
      body: { id: { schema: 'druid', name: table }, spec: datasource() },
    },
    'POST /druid/broker/v1/catalog/{flush,resync}': 'operation',
  };

  const defaults = {
    urn,
    '*': urn,
    type: 'dataset',
    aspect: 'datasetProperties',
    schema: 'druid',
    name: table,
    id: 'load',
  };
  return new Map(
    Object.entries(rules).flatMap(([routes, given]) => {
      const rule = typeof given === 'string' ? { kind: given } : given;
      return expand(routes).map((route) => [route, { ...rule, parameters: { ...defaults, ...rule.parameters } }]);
    }),
  );
}

/** The URL that a client would send for a route. */
export function urlOf(path: string, { parameters = {}, query }: Rule): string {
  const filled = path.replace(/:(\w+)|\*/g, (_match, name = '*') => encodeURIComponent(parameters[name] ?? 'x'));
  const url = filled.replace('/actions/', '?action=');
  return query ? `${url}?${query}` : url;
}

function expand(text: string): string[] {
  const [group, alternatives] = /\{([^}]*)\}/.exec(text) ?? [];
  return group ? alternatives.split(',').flatMap((each) => expand(text.replace(group, each))) : [text];
}
