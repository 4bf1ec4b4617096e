import { jsonEquals, memberOf, type Json } from '#base/json';
import { metadataOf, SPEC_ASPECT, tableIdOf, type ColumnSpec, type TableMetadata, type TableSpec } from '#core/tables';
import { editTable, fetchTable, replaceTable, type TableEdit } from '../api/tables.js';
import type { Undo } from '../editing/notices.js';
import type { Write } from '../editing/save.js';
import type { EntityView } from '../registry/entity-view.js';
import { textOf } from './property-text.js';

/** One thing that the user asked for, in a form that can be applied again to a newer version. */
export interface TableAction {
  readonly summary: string;
  /** One of Druid's edits, or the whole new spec where none will do. */
  readonly plan: (spec: TableSpec) => { readonly edit: TableEdit } | { readonly spec: TableSpec };
  /** What it would do to this newer spec that the user did not ask for. */
  readonly warning?: (spec: TableSpec) => string | undefined;
}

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

export function columnNamed({ columns }: TableSpec, name: string): ColumnSpec | undefined {
  return columns.find((column) => column.name === name);
}

export function isSameColumn(a: ColumnSpec | undefined, b: ColumnSpec | undefined): boolean {
  return a && b ? a.dataType === b.dataType : a === b;
}

/** `meant` is the column of that name that the user saw, if any. Druid has one edit for adding and for changing. */
export function declareColumn(name: string, dataType: string, meant: ColumnSpec | undefined): TableAction {
  return {
    summary: `declare ${name} as ${dataType}`,
    plan: () => ({ edit: { type: 'updateColumns', columns: [{ name, dataType }] } }),
    warning(spec) {
      const theirs = columnNamed(spec, name);
      if (!theirs || theirs.dataType === dataType || isSameColumn(theirs, meant)) return undefined;
      return `The table now has ${name} as ${theirs.dataType ?? 'a column of no type'}, which yours would change.`;
    },
  };
}

/** Druid's edit would leave the column among the cluster keys. */
export function dropColumn(name: string): TableAction {
  return {
    summary: `drop ${name}`,
    plan(spec) {
      const { clusterKeys, ...properties } = spec.properties;
      const keys = Array.isArray(clusterKeys) ? clusterKeys : [];
      const kept = keys.filter((key) => memberOf(key, 'column') !== name);
      if (kept.length === keys.length) return { edit: { type: 'dropColumns', columns: [name] } };
      const columns = spec.columns.filter((column) => column.name !== name);
      return {
        spec: {
          ...spec,
          columns,
          properties: kept.length > 0 ? { ...spec.properties, clusterKeys: kept } : properties,
        },
      };
    },
  };
}

/** Null removes it. */
export function setProperty(name: string, value: Json): TableAction {
  const properties = { [name]: value };
  return {
    summary: value === null ? `remove ${name}` : `set ${name} to ${textOf(value)}`,
    // Druid's edit adds to a list where the user means to replace it.
    plan: (spec) =>
      Array.isArray(value)
        ? { spec: { ...spec, properties: { ...spec.properties, ...properties } } }
        : { edit: { type: 'updateProperties', properties } },
  };
}

/** Throws `TableConflict` unless the table is still at `version`, where it has this spec. */
export async function applyAction(
  urn: string,
  spec: TableSpec,
  version: number,
  action: TableAction,
): Promise<Undo | undefined> {
  const planned = action.plan(spec);
  const written = await ('edit' in planned
    ? editTable(urn, planned.edit, version)
    : replaceTable(urn, planned.spec, version));
  return written === 0 ? undefined : () => restore(urn, spec, written);
}

/** A spec is one value to Druid, so it goes back only while it is all as the edit left it. */
async function restore(urn: string, before: TableSpec, written: number): Promise<undefined> {
  const [left, now] = await Promise.all([fetchTable(urn, written), fetchTable(urn)]);
  const isUntouched = jsonEquals(left.spec, now.spec);
  if (!isUntouched) throw new Error('The table has been changed since, and stays so.');
  await replaceTable(urn, before, now.updateTime);
}

/** The write of a table's description, which is one of its properties. */
export function describeTable({ urn, aspects }: EntityView, text: string): Write {
  const [id, stored] = [tableIdOf(urn), aspects.get(SPEC_ASPECT)];
  if (!id || !stored)
    throw new Error('The table has been deleted. Your text is not saved, and stays here until you cancel.');
  const { spec, updateTime } = metadataOf(id, stored);
  return () => applyAction(urn, spec, updateTime, setProperty('description', text || null));
}
