import { CHANGE_TYPES } from '#core/events';
import {
  annotated,
  anyObject,
  flag,
  listOf,
  long,
  mapOf,
  oneOfTexts,
  record,
  ref,
  text,
  type Schema,
} from './parts.js';

const said = (schema: Schema, description: string): Schema => annotated(schema, { description });
const time = said(long, 'Epoch milliseconds.');
const summary = { urn: text, entityType: text, name: text, 'platform?': text, 'removed?': flag };
const payload = record({
  'json?': said({}, 'The aspect, or the patch.'),
  'value?': said(text, 'The same as JSON text, the way that DataHub sends it.'),
  'contentType?': text,
});

export const NATIVE_SCHEMAS: Record<string, Schema> = {
  Problem_v1: record({ type: text, title: text, status: long, detail: text }),
  Proposal_v1: record({
    'entityType?': text,
    'entityUrn?': said(text, 'Required, unless `entityType` and `entityKeyAspect` are given.'),
    'entityKeyAspect?': payload,
    changeType: oneOfTexts(...CHANGE_TYPES.filter((type) => type !== 'RESTATE')),
    'aspectName?': said(text, 'A `DELETE` without it deletes the entity.'),
    'aspect?': payload,
    'systemMetadata?': ref('SystemMetadata_v2'),
    'headers?': ref('Headers_v2'),
  }),
  Receipt_v1: record({
    sequence: long,
    results: listOf(
      record({
        status: oneOfTexts('applied', 'unchanged', 'rejected'),
        'urn?': text,
        'aspectName?': text,
        'version?': long,
        'error?': text,
        'code?': said(text, '`aborted` marks a good proposal of an atomic request that failed.'),
        'warnings?': listOf(text),
      }),
    ),
    'changes?': said(listOf(ref('Change_v1')), 'What a dry run would log.'),
  }),
  Aspect_v1: record({ value: anyObject, version: long, sequence: long, time, actor: text, systemMetadata: anyObject }),
  Entity_v1: record({ urn: text, entityType: text, aspects: mapOf(ref('Aspect_v1')) }),
  Change_v1: record({
    sequence: long,
    kind: oneOfTexts('aspect', 'point', 'deletePoints', 'model', 'purge', 'trim'),
    time,
    actor: text,
    runId: text,
    urn: text,
    aspectName: text,
    changeType: oneOfTexts('UPSERT', 'DELETE'),
    version: long,
    'value?': anyObject,
    'previousValue?': anyObject,
    'diff?': listOf(ref('Difference_v1')),
  }),
  Difference_v1: record({
    op: oneOfTexts('added', 'removed', 'changed'),
    path: text,
    description: text,
    'before?': {},
    'after?': {},
    'breaking?': said({}, 'Present if what reads the entity may stop working.'),
  }),
  Summary_v1: record(summary),
  SearchHit_v1: record({
    ...summary,
    'description?': text,
    score: { type: 'number' },
    matches: listOf(
      record({ field: text, value: text, ranges: said(listOf(listOf(long)), 'Starts and ends in `value`.') }),
    ),
  }),
  Facet_v1: record({
    field: text,
    displayName: text,
    values: listOf(record({ value: text, count: long, 'name?': text })),
  }),
  LineageEdge_v1: record({ upstream: text, downstream: text, 'via?': said(text, 'A job or query.') }),
  Rejection_v1: record({
    id: long,
    time,
    actor: text,
    'urn?': { ...text, nullable: true },
    'aspectName?': { ...text, nullable: true },
    code: text,
    reason: text,
    source: oneOfTexts('async', 'kafka'),
  }),
  Run_v1: record({
    runId: text,
    actor: text,
    changes: long,
    firstSequence: long,
    lastSequence: long,
    startedAt: time,
    endedAt: time,
  }),
  Rollback_v1: record({
    'runId?': said(text, "The rollback's own run."),
    sequence: long,
    entities: long,
    restored: long,
    deleted: long,
    kept: long,
    changes: said(listOf(ref('Change_v1')), 'The first 100.'),
    conflicts: said(
      listOf(
        record({
          urn: text,
          aspectName: text,
          reason: oneOfTexts('editedLater', 'trimmed', 'inUse'),
          'runId?': text,
          'actor?': text,
        }),
      ),
      'The first 100 aspects that were kept.',
    ),
  }),
  Verdict_v1: record({ sequence: long, problems: listOf(text), 'repaired?': flag }),
};
