import { jsonEquals } from '#base/json';
import { diffSpecs } from './spec-diff.js';
import type { TableMetadata, TableSpec } from './spec.js';
import { compareIds, tableUrn, type TableId } from './table-id.js';

export interface DeclaredTable {
  readonly id: TableId;
  readonly spec: TableSpec;
}

export interface PlanStep {
  readonly action: 'create' | 'update' | 'delete';
  readonly id: TableId;
  /** The version that the differences were taken from; none for a create. */
  readonly version?: number;
  /** What to store; none for a delete. */
  readonly spec?: TableSpec;
  /** Lines for people, without credentials. */
  readonly differences: readonly string[];
}

/** What would make the stored tables equal to the declared ones, in list order. */
export function planTables(declared: readonly DeclaredTable[], stored: readonly TableMetadata[]): PlanStep[] {
  const unclaimed = new Map(stored.map((table) => [tableUrn(table.id), table]));
  const steps: PlanStep[] = [];
  for (const { id, spec } of declared) {
    const old = unclaimed.get(tableUrn(id));
    unclaimed.delete(tableUrn(id));
    if (jsonEquals(old?.spec, spec)) continue;
    const action = old ? 'update' : 'create';
    steps.push({ action, id, version: old?.updateTime, spec, differences: diffSpecs(old?.spec, spec) });
  }
  for (const { id, updateTime, spec } of unclaimed.values())
    steps.push({ action: 'delete', id, version: updateTime, differences: diffSpecs(spec, undefined) });
  return steps.sort((a, b) => compareIds(a.id, b.id));
}
