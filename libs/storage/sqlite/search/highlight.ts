import type { FieldMatch } from '#core/api';
import {
  ENTITY_NAME,
  ENTITY_TYPE,
  fold,
  inflections,
  isUnspaced,
  URN,
  wordsOf,
  type Fields,
  type SearchSchema,
  type Word,
} from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import type { Selected } from './selection.js';
import { isPartial } from './term-match.js';

type Range = [start: number, end: number];

const MAX_MATCHES = 6;
const MAX_MATCHES_PER_FIELD = 3;
const EXCERPT_LENGTH = 200;
const EXCERPT_LEAD = 60;

/** Says which values of a document the text matched, those of the most boosted fields first. */
export function highlighter(schema: SearchSchema, selected: Selected): (fields: Fields) => FieldMatch[] {
  const { text, plan } = selected;
  if (text.name === '') return () => [];
  const rangesIn = rangeFinder(selected);
  const name = fold(text.name);
  const matchesOf = (field: string, values: readonly string[], partial: boolean): FieldMatch[] => {
    const matches: FieldMatch[] = [];
    for (const value of values) {
      checkInterrupt();
      const whole = plan.references.includes(value) || fold(value) === name;
      const ranges = whole ? [[0, value.length] satisfies Range] : rangesIn(value, partial);
      if (ranges.length > 0 && matches.push(excerpt(field, value, ranges)) === MAX_MATCHES_PER_FIELD) break;
    }
    return matches;
  };
  return (fields) => {
    const matches = searchedFields(schema, fields).flatMap(([field, partial]) =>
      matchesOf(field, fields.get(field) ?? [], partial),
    );
    if (matches.length > 0) return matches.slice(0, MAX_MATCHES);
    return [URN, ENTITY_NAME].flatMap((field) => matchesOf(field, fields.get(field) ?? [], false)).slice(0, 1);
  };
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

function excerpt(field: string, value: string, ranges: readonly Range[]): FieldMatch {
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
