import { stringifyJson, type Json } from '#json';
import type { Difference } from './difference.js';
import { memberOf, type Pair } from './items.js';

const SHOWN_LENGTH = 80;

/** Where in an aspect a comparison stands, for programs and for people. */
export interface Place extends Pick<Difference, 'path' | 'item' | 'column'> {
  /** The field names since the innermost item. */
  readonly fields: readonly string[];
  /** That item in words, such as "column `email`"; empty at the top. */
  readonly subject: string;
}

export const TOP: Place = { path: '', fields: [], subject: '' };

export function fieldPlace(place: Place, name: string): Place {
  return { ...place, path: place.path ? `${place.path}.${name}` : name, fields: [...place.fields, name] };
}

export function itemPlace(array: Place, pair: Pair): Place {
  const { noun, key } = pair;
  const item = pair.before ?? pair.after;
  const name = memberOf(item, 'fieldPath') ?? memberOf(item, 'name');
  return {
    path: `${array.path}[${key}]`,
    fields: [],
    subject: within(itemName(array, pair), array.subject),
    item: { noun, key },
    column: noun === 'column' && typeof name === 'string' ? name : array.column,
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
  return `${nameOf(place)} changed from ${shown(before)} to ${shown(after)}`;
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
  return `${noun === 'item' ? array.fields.join('.') : noun} \`${key}\``.trim();
}

function within(name: string, subject: string): string {
  return [name, subject].filter(Boolean).join(' of ');
}

function shown(value: Json | undefined): string {
  const text = stringifyJson(value);
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH).toWellFormed()}…` : text;
}
