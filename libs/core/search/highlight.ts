import { columnName } from '#base/columns';
import { decodeUrnPart, partsOf } from '#base/urn';
import type { FieldMatch } from '#core/api';
import {
  ENTITY_NAME,
  ENTITY_TYPE,
  FIELD_PATHS,
  fold,
  inflections,
  isProse,
  isUnspaced,
  termsOf,
  URN,
  wordsOf,
  type Fields,
  type SearchSchema,
  type Word,
} from '#core/indexing';
import { checkInterrupt } from './interrupt.js';
import { MAX_PARSED_LENGTH, plainText } from './plain-text.js';
import type { Selected } from './selection.js';
import { isPartial } from './term-match.js';

type Range = [start: number, end: number];

const MAX_MATCHES = 6;
const MAX_MATCHES_PER_FIELD = 3;
const EXCERPT_LENGTH = 200;
const EXCERPT_LEAD = 60;

/** A value that the text matched. */
interface Evidence {
  readonly field: string;
  readonly value: string;
  readonly ranges: readonly Range[];
  /** The marked pieces, folded. */
  readonly found: ReadonlySet<string>;
  /** The text accounts for all of the value. */
  readonly isWhole: boolean;
}

/** Says which values of a document the text matched: those with the most of its words first, then whole ones, then by boost. */
export function highlighter(schema: SearchSchema, selected: Selected): (fields: Fields) => FieldMatch[] {
  const { text, plan } = selected;
  if (text.name === '') return () => [];
  const rangesIn = rangeFinder(selected);
  const name = fold(text.name);
  const evidenceIn = (field: string, value: string, partial: boolean): Evidence[] => {
    checkInterrupt();
    const isNamed = plan.references.includes(value) || fold(value) === name;
    const ranges = isNamed ? [[0, value.length] satisfies Range] : rangesIn(value, partial);
    if (ranges.length === 0) return [];
    const marked = ranges.flatMap((range) => termsOf(value.slice(...range)));
    const found = new Set(plan.references.includes(value) ? [value] : marked);
    return [{ field, value, ranges, found, isWhole: marked.length === termsOf(value).length }];
  };
  const bestIn = (fields: Fields, field: string, partial: boolean): Evidence[] => {
    const all = (fields.get(field) ?? [])
      .flatMap((value) => evidenceIn(field, readable(fields, field, value), partial))
      .sort(byStrength);
    const best = all.slice(0, MAX_MATCHES_PER_FIELD).filter((each) => !all[0] || !isLessThan(each, all[0]));
    return isProse(field) ? best.flatMap((each) => evidenceIn(field, plainAround(each), partial)) : best;
  };
  return (fields) => {
    const searched = searchedFields(schema, fields).flatMap(([field, partial]) => bestIn(fields, field, partial));
    if (searched.length > 0) return searched.sort(byStrength).slice(0, MAX_MATCHES).map(excerpt);
    return [URN, ENTITY_NAME]
      .flatMap((field) => bestIn(fields, field, false))
      .slice(0, 1)
      .map(excerpt);
  };
}

/** A column, or a part of the entity's key, is shown as its name is: without a URN's escapes or a path's type notes. */
function readable(fields: Fields, field: string, value: string): string {
  if (field === FIELD_PATHS) return columnName(value);
  const isEscaped = value.includes('%') && !value.startsWith('urn:');
  return isEscaped && fields.get(URN)?.some((urn) => partsOf(urn).includes(value)) ? decodeUrnPart(value) : value;
}

function byStrength(a: Evidence, b: Evidence): number {
  return b.found.size - a.found.size || Number(b.isWhole) - Number(a.isWhole);
}

/** Beside `customer_id`, the `id` of `order_id` is no evidence. */
function isLessThan({ found }: Evidence, best: Evidence): boolean {
  return found.size < best.found.size && [...found].every((term) => best.found.has(term));
}

/** The text around the first range, without its Markdown. It starts at a line if one is near, since markup seldom spans two. */
function plainAround({ value, ranges }: Evidence): string {
  const earliest = (ranges[0]?.[0] ?? 0) - MAX_PARSED_LENGTH / 2;
  if (earliest <= 0) return plainText(value);
  const lead = value.slice(earliest, ranges[0]?.[0]);
  return `…${plainText(value.slice(earliest + lead.indexOf(lead.includes('\n') ? '\n' : ' ') + 1))}`;
}

/** Each with whether partial words match in it. */
function searchedFields(schema: SearchSchema, fields: Fields): [field: string, partial: boolean][] {
  const sources = (schema.entities.get(fields.get(ENTITY_TYPE)?.[0] ?? '')?.sources ?? [])
    .filter(({ leaf, words }) => words && fields.has(leaf.fieldName))
    .sort((a, b) => (b.words?.boost ?? 0) - (a.words?.boost ?? 0) || (a.nameRank ?? 99) - (b.nameRank ?? 99));
  return [...new Map(sources.map(({ leaf, prefixes }) => [leaf.fieldName, prefixes?.searched ?? false]))];
}

function rangeFinder({ text }: Selected): (value: string, partial: boolean) => Range[] {
  const termsIn = (word: Word): string[] => word.parts.map((part) => part.text);
  const terms = text.words.filter((word) => !isUnspaced(word.text)).flatMap((word) => [word.text, ...termsIn(word)]);
  const wanted = new Set(terms.flatMap(inflections));
  const prefixes = terms.filter(isPartial);
  const phrases = [...text.phrases, ...text.words.filter((word) => isUnspaced(word.text)).map(termsIn)];
  return (value, partial) => {
    const words = wordsOf(value);
    const parts = words.flatMap((word) => word.parts);
    const ranges = words.filter((word) => wanted.has(word.text)).map(({ start, end }): Range => [start, end]);
    parts.forEach(({ text: term, start, end }, at) => {
      const prefix = partial ? prefixes.find((each) => term.startsWith(each)) : undefined;
      if (wanted.has(term)) ranges.push([start, end]);
      else if (prefix) ranges.push([start, term.length === end - start ? start + prefix.length : end]);
      for (const phrase of phrases)
        if (phrase.every((each, offset) => parts[at + offset]?.text === each))
          ranges.push([start, parts[at + phrase.length - 1]?.end ?? end]);
    });
    return merged(ranges);
  };
}

function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

function excerpt({ field, value, ranges }: Evidence): FieldMatch {
  if (value.length <= EXCERPT_LENGTH) return { field, value, ranges };
  const from = Math.max(0, (ranges[0]?.[0] ?? 0) - EXCERPT_LEAD);
  const to = from + EXCERPT_LENGTH;
  const lead = from > 0 ? '…' : '';
  const shift = lead.length - from;
  return {
    field,
    value: `${lead}${value.slice(from, to).toWellFormed()}${to < value.length ? '…' : ''}`,
    ranges: ranges.filter(([start]) => start < to).map(([start, end]) => [start + shift, Math.min(end, to) + shift]),
  };
}
