import { quote } from '#base/errors';
import type { Json, JsonObject } from '#base/json';
import { readColumns } from './columns.js';
import { hiddenColumnsOf, readClusterKeys } from './datasource.js';
import { arrayAt, invalid, merged, namesAt, objectAt, textAt } from './input.js';
import type { ColumnSpec, TableSpec } from './spec.js';

/** Gives the new spec, not yet checked, or nothing for a no-op. */
export type SpecEdit = (spec: TableSpec) => TableSpec | undefined;

const POSITIONS = ['FIRST', 'LAST', 'BEFORE', 'AFTER'];

/** Each reads its request at once, so a malformed one fails before the stored table is looked at. */
const EDITS = new Map<string, (request: JsonObject) => SpecEdit>([
  ['hideColumns', hideColumns],
  ['unhideColumns', unhideColumns],
  ['dropColumns', dropColumns],
  ['moveColumn', moveColumn],
  ['updateProperties', updateProperties],
  ['updateColumns', updateColumns],
]);

export function readEdit(sent: Json | undefined): SpecEdit {
  const request = objectAt('the edit', sent);
  const read =
    EDITS.get(textAt('type', request.type)) ?? invalid('type', `must be one of ${[...EDITS.keys()].join(', ')}`);
  return read(request);
}

function hideColumns(request: JsonObject): SpecEdit {
  const names = columnNames(request);
  return (spec) => {
    if (names.length === 0) return undefined;
    const hidden = hiddenColumnsOf(datasourceProperties(spec));
    const hiddenColumns = withNewNames(hidden, names);
    return hiddenColumns.length === hidden.length ? undefined : withProperties(spec, { hiddenColumns });
  };
}

function unhideColumns(request: JsonObject): SpecEdit {
  const names = new Set(columnNames(request));
  return (spec) => {
    if (names.size === 0 || datasourceProperties(spec).hiddenColumns === undefined) return undefined;
    const hidden = hiddenColumnsOf(spec.properties);
    const kept = hidden.filter((name) => !names.has(name));
    if (kept.length === 0) return withProperties(spec, { hiddenColumns: null });
    return kept.length === hidden.length ? undefined : withProperties(spec, { hiddenColumns: kept });
  };
}

function dropColumns(request: JsonObject): SpecEdit {
  const names = new Set(columnNames(request));
  return (spec) => {
    const columns = spec.columns.filter(({ name }) => !names.has(name));
    return columns.length === spec.columns.length ? undefined : { ...spec, columns };
  };
}

function moveColumn(request: JsonObject): SpecEdit {
  const name = textAt('column', request.column);
  const where = POSITIONS.find((position) => position === request.where);
  if (!where) invalid('where', `must be one of ${POSITIONS.join(', ')}`);
  const anchored = where === 'BEFORE' || where === 'AFTER';
  const anchor = textAt('anchor', request.anchor ?? (anchored ? undefined : ''));
  if (anchored && anchor === name) invalid('anchor', 'must not be the column that is moved');
  return (spec) => {
    const columns = [...spec.columns];
    const moved = columns.splice(indexOfColumn('column', columns, name), 1);
    if (anchored) columns.splice(indexOfColumn('anchor', columns, anchor) + Number(where === 'AFTER'), 0, ...moved);
    else columns.splice(where === 'FIRST' ? 0 : columns.length, 0, ...moved);
    return { ...spec, columns };
  };
}

function updateProperties(request: JsonObject): SpecEdit {
  const changes = objectAt('properties', request.properties ?? {});
  return (spec) => {
    if (Object.keys(changes).length === 0) return undefined;
    return withProperties(spec, spec.type === 'datasource' ? accumulated(spec.properties, changes) : changes);
  };
}

function updateColumns(request: JsonObject): SpecEdit {
  const updates = readColumns(request.columns);
  return (spec) => {
    if (updates.length === 0) return undefined;
    const columns = new Map(spec.columns.map((column) => [column.name, column]));
    for (const { type, name, dataType, properties = {} } of updates) {
      const old = columns.get(name);
      columns.set(name, {
        type: type ?? old?.type,
        name,
        dataType: dataType ?? old?.dataType,
        properties: merged(old?.properties ?? {}, properties),
      });
    }
    return { ...spec, columns: [...columns.values()] };
  };
}

/** On a datasource, these two lists add to what is stored. */
function accumulated(stored: JsonObject, changes: JsonObject): JsonObject {
  const result = { ...changes };
  if (changes.hiddenColumns != null) {
    const sent = namesAt('properties.hiddenColumns', changes.hiddenColumns);
    result.hiddenColumns = withNewNames(hiddenColumnsOf(stored), sent);
  }
  if (changes.clusterKeys != null) {
    const lists = [stored.clusterKeys ?? [], changes.clusterKeys];
    const keys = lists.flatMap((list) => readClusterKeys('properties.clusterKeys', list));
    result.clusterKeys = [...new Map(keys.map((key) => [key.column, key])).values()];
  }
  return result;
}

function withNewNames(names: readonly string[], more: readonly string[]): string[] {
  const known = new Set(names);
  return [...names, ...new Set(more.filter((name) => !known.has(name)))];
}

function withProperties(spec: TableSpec, changes: JsonObject): TableSpec {
  return { ...spec, properties: merged(spec.properties, changes) };
}

function datasourceProperties({ type, properties }: TableSpec): JsonObject {
  return type === 'datasource' ? properties : invalid('type', 'only a datasource has hidden columns');
}

function columnNames(request: JsonObject): string[] {
  return arrayAt('columns', request.columns ?? []).map((name, at) => textAt(`columns[${at}]`, name));
}

function indexOfColumn(path: string, columns: readonly ColumnSpec[], name: string): number {
  const index = columns.findIndex((column) => column.name === name);
  return index >= 0 ? index : invalid(path, `the table declares no column ${quote(name)}`);
}
