import { memberOf, stringifyJson, type Json } from '#base/json';
import { partsOf } from '#base/urn';
import type { Difference } from './difference.js';
import type { Pair } from './items.js';

const MAX_SHOWN_LENGTH = 160;
const CONTEXT_LENGTH = 40;
/** Every difference beneath an item repeats its name. Any URN is shorter. */
const MAX_NAME_LENGTH = 4096;

/** Where in an aspect a comparison stands, for programs and for people. */
export interface Place extends Pick<Difference, 'path' | 'item' | 'column'> {
  /** The field names since the innermost item. */
  readonly fields: readonly string[];
  /** That item in words, such as "column `email`"; empty at the top. */
  readonly subject: string;
}

export const TOP: Place = { path: '', fields: [], subject: '' };

export function fieldPlace(place: Place, field: string): Place {
  const name = shortened(field);
  const { path, fields, subject, item, column } = place;
  return { path: path ? `${path}.${name}` : name, fields: [...fields, name], subject, item, column };
}

export function itemPlace(array: Place, pair: Pair): Place {
  const [noun, key] = [pair.noun, shortened(pair.key)];
  const item = pair.before ?? pair.after;
  const name = memberOf(item, 'fieldPath') ?? memberOf(item, 'name');
  return {
    path: `${array.path}[${key}]`,
    fields: [],
    subject: within(itemName(array, { noun, key }), array.subject),
    item: { noun, key },
    column: noun === 'column' && typeof name === 'string' ? shortened(name) : array.column,
  };
}

/** The value at a place in words, such as "description of column `email`". */
export function nameOf({ fields, subject }: Place): string {
  return within(fields.join('.'), subject);
}

export function itemSentence(array: Place, pair: Pair): string {
  const added = pair.before === undefined;
  const verb = added ? 'added' : pair.noun === 'column' ? 'dropped' : 'removed';
  const role = pair.noun === 'owner' ? memberOf(pair.before ?? pair.after, 'type') : undefined;
  const holder = pair.noun === 'item' ? nameOf(array) : array.subject;
  const name = pair.noun === 'item' ? `\`${pair.key}\`` : itemName(array, pair);
  const where = holder && ` ${added ? 'to' : 'from'} ${holder}`;
  return `${name}${typeof role === 'string' ? ` (${role})` : ''} ${verb}${where}`;
}

export function valueSentence(place: Place, before: Json | undefined, after: Json | undefined): string {
  if (before === undefined) return `${nameOf(place)} set to ${shown(after)}`;
  if (after === undefined) return `${nameOf(place)} removed (was ${shown(before)})`;
  const from = firstDifference(textOf(before), textOf(after)) - CONTEXT_LENGTH;
  return `${nameOf(place)} changed from ${shown(before, from)} to ${shown(after, from)}`;
}

export function difference(
  { path, item, column }: Place,
  description: string,
  before: Json | undefined,
  after: Json | undefined,
): Difference {
  return {
    op: before === undefined ? 'added' : after === undefined ? 'removed' : 'changed',
    path,
    description,
    ...(before === undefined ? {} : { before }),
    ...(after === undefined ? {} : { after }),
    ...(item && { item }),
    ...(column === undefined ? {} : { column }),
  };
}

function itemName(array: Place, { noun, key }: Pair): string {
  if (noun === 'column lineage') return `lineage of column \`${partsOf(key)[1] ?? key}\``;
  return `${noun === 'item' ? array.fields.join('.') : noun} \`${key}\``.trim();
}

function shortened(name: string): string {
  return name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH).toWellFormed()}…` : name;
}

function within(name: string, subject: string): string {
  return name && subject ? `${name} of ${subject}` : name || subject;
}

/** A long value is cut to the part that starts at `from`. */
function shown(value: Json | undefined, from = 0): string {
  const text = textOf(value);
  const start = text.length > MAX_SHOWN_LENGTH ? Math.max(from, 0) : 0;
  const end = start + MAX_SHOWN_LENGTH;
  return `${start > 0 ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
}

function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

/** Text that holds quotes itself, as JSON text does, reads better between backticks than escaped. */
function textOf(value: Json | undefined): string {
  return typeof value === 'string' && value.includes('"') && !/[`\p{Cc}]/u.test(value)
    ? `\`${value}\``
    : stringifyJson(value);
}
