import type { Json } from '#base/json';
import type { TableMetadata, TableSpec } from '#core/tables';
import { editTable, replaceTable, type TableEdit } from '../api/tables.js';

/** One thing that the user asked for, in a form that can be applied again to a newer version. */
export type TableAction = { readonly summary: string } & (
  { readonly edit: TableEdit } | { readonly property: string; readonly value: Json }
);

export interface ActOptions {
  /** The version that the action is meant for, if that is not the one shown now. */
  readonly version?: number;
  /** Called once the action is saved or discarded. */
  readonly onDone?: () => void;
}

export interface EditorProps {
  readonly table: TableMetadata;
  /** Why nothing can be edited now. */
  readonly blocker: string | undefined;
  readonly act: (action: TableAction, options?: ActOptions) => void;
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
