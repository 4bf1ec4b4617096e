import { jsonEquals, stringifyJson, type Json } from '#base/json';
import { redactProperty } from './redact.js';
import type { ColumnSpec, TableSpec } from './spec.js';

/** One line for each property and column that is added (`+`), removed (`-`) or changed (`~`). */
export function diffSpecs(before: TableSpec | undefined, after: TableSpec | undefined): string[] {
  const propertiesOf = (spec?: TableSpec): Map<string, Json> =>
    new Map(Object.entries(spec?.properties ?? {}).map(([key, value]) => [key, value ?? null]));
  const columnsOf = (spec?: TableSpec): Map<string, ColumnSpec> =>
    new Map(spec?.columns.map((column) => [column.name, column]));
  const [oldColumns, newColumns] = [columnsOf(before), columnsOf(after)];
  return [
    ...diffMaps('property', propertiesOf(before), propertiesOf(after), showProperty),
    ...diffMaps('column', oldColumns, newColumns, showColumn),
    ...diffOrder([...oldColumns.keys()], [...newColumns.keys()]),
  ];
}

function diffMaps<Value extends Json>(
  noun: string,
  before: ReadonlyMap<string, Value>,
  after: ReadonlyMap<string, Value>,
  show: (value: Value, key: string) => string,
): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const [old, now] = [before.get(key), after.get(key)];
    if (jsonEquals(old, now)) return [];
    const [was, is] = [old, now].map((value) => (value === undefined ? undefined : show(value, key)));
    if (was === undefined) return [`+ ${noun} ${key}: ${is}`];
    if (is === undefined) return [`- ${noun} ${key}: ${was}`];
    return [`~ ${noun} ${key}: ${was === is ? 'a hidden value changes' : `${was} -> ${is}`}`];
  });
}

/** Silent when the kept columns stay in order and the new ones come last. */
function diffOrder(before: readonly string[], after: readonly string[]): string[] {
  const wanted = new Set(after);
  const kept = before.filter((name) => wanted.has(name));
  return kept.every((name, at) => name === after[at]) ? [] : [`~ column order: ${after.join(', ')}`];
}

function showProperty(value: Json, key: string): string {
  return stringifyJson(redactProperty(key, value));
}

function showColumn({ type, dataType = 'any type', properties }: ColumnSpec): string {
  return [dataType, type && `(${type})`, properties && stringifyJson(properties)].filter(Boolean).join(' ');
}
