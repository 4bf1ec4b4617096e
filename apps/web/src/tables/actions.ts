import type { Json } from '#json';
import type { TableMetadata, TableSpec } from '#tables';
import { editTable, replaceTable, type TableEdit } from '../api/tables.js';

/** One thing that the user asked for, in a form that can be applied again to a newer version. */
export type TableAction = { readonly summary: string } & (
  { readonly edit: TableEdit } | { readonly property: string; readonly value: Json }
);

export interface EditorProps {
  readonly table: TableMetadata;
  /** Why nothing can be edited now. */
  readonly blocker: string | undefined;
  /** `version` is the one that the user saw when they began, if that was before the one shown now. */
  readonly act: (action: TableAction, version?: number) => void;
}

/** Throws `TableConflict` unless the table is still at `version`. */
export function applyAction(urn: string, spec: TableSpec, version: number, action: TableAction): Promise<void> {
  if ('edit' in action) return editTable(urn, action.edit, version);
  const properties = { [action.property]: action.value };
  // The edit route adds to a list where the user means to replace it.
  if (Array.isArray(action.value))
    return replaceTable(urn, { ...spec, properties: { ...spec.properties, ...properties } }, version);
  return editTable(urn, { type: 'updateProperties', properties }, version);
}
