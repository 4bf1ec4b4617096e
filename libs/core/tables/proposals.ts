import { Failure } from '#base/errors';
import type { Json } from '#base/json';
import type { Edit, EditResult, Proposal } from '#core/events';
import { aspectOf, specOf, type SpecAspect } from './aspect.js';
import { readEdit } from './edits.js';
import { attempt } from './input.js';
import { readSpec } from './rules.js';
import type { TableSpec } from './spec.js';
import { describeTable, noSuchTable, SPEC_ASPECT, tableUrn, type TableId } from './table-id.js';

/** When a spec may be stored: a number is the version that the table must have. */
export type PutCondition = 'create' | 'overwrite' | 'ifNotExists' | number;

export type TableEdit = (stored: SpecAspect | undefined, versions: Parameters<Edit>[1]) => EditResult;

export const KEEP: EditResult = { action: 'keep' };

export function putTable(id: TableId, sent: Json | undefined, condition: PutCondition): Proposal {
  const spec = readSpec(id.schema, sent);
  return proposalOf(id, (stored, { nextVersion }) => {
    if (typeof condition === 'number' && stored?.updateTime !== condition) return missing(id, condition);
    if (stored && condition === 'ifNotExists') return KEEP;
    if (stored && condition === 'create')
      return { action: 'reject', code: 'conflict', message: `the table ${describeTable(id)} already exists` };
    return write(spec, stored?.creationTime ?? nextVersion);
  });
}

/** With `ifVersion`, the edit applies only to a table at that version. */
export function editTable(id: TableId, request: Json | undefined, ifVersion?: number): Proposal {
  const edit = readEdit(request);
  return proposalOf(id, (stored) => {
    if (!stored || (ifVersion !== undefined && stored.updateTime !== ifVersion)) return missing(id, ifVersion);
    const edited = edit(specOf(stored));
    return edited ? write(readSpec(id.schema, edited), stored.creationTime) : KEEP;
  });
}

export function deleteTable(id: TableId): Proposal {
  return proposalOf(id, (stored, { nextVersion }) =>
    stored ? { action: 'deleteEntity', version: nextVersion } : missing(id),
  );
}

/** The edit runs inside the commit, on the table as it is then. A rule that it breaks rejects the proposal. */
export function proposalOf(id: TableId, edit: TableEdit): Proposal {
  return {
    urn: tableUrn(id),
    aspectName: SPEC_ASPECT,
    changeType: 'UPSERT',
    edit(previous, versions) {
      const result = attempt(() => edit(previous as SpecAspect | undefined, versions));
      return result instanceof Failure ? { action: 'reject', code: 'invalid', message: result.message } : result;
    },
  };
}

/** The engine fills in `updateTime`. Until then it is 0, so an identical spec is still a change. */
export function write(spec: TableSpec, creationTime: number | undefined, version?: number): EditResult {
  return { action: 'write', value: { ...aspectOf(spec), creationTime, updateTime: 0 }, version };
}

export function missing(id: TableId, version?: number): EditResult {
  return { action: 'reject', code: 'notFound', message: noSuchTable(id, version).message };
}
