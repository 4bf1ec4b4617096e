import { columnName } from '#base/columns';
import { entityTypeOf } from '#base/urn';
import { ENTITY_NAME, ENTITY_TYPE, FIELD_PATHS, labelOf, URN, wordsOf, type Fields, type Term } from '#core/indexing';
import { unitsOf } from './question.js';
import type { Forms } from './spelling.js';

/** What a word counts in each place. `context` is the rest: a description, a tag, or the name of the schema. */
export const PLACE_WEIGHTS = { name: 1.5, column: 1, context: 0.7 } as const;

/** The share that a word's other places add to its best one. */
export const OTHER_PLACES = 0.25;
/** What is left of a word's strength in a long name of which the question has nothing else. */
const LEAST_FIT = 0.3;
/** A wide table has many words by chance. As BM25's `b`, against a table of this many columns. */
const [WIDTH_PENALTY, USUAL_WIDTH] = [0.2, 6];

/** How a name or a column answers a question. */
export interface Reading {
  /** For each topic, from 0 to 1. It is less where the question accounts for little of the text. */
  readonly strengths: readonly number[];
  /** The pieces that match. */
  readonly found: readonly Term[];
}

export function read(text: string, topics: readonly Forms[]): Reading {
  const best = topics.map(() => 0);
  const found: Term[] = [];
  let units = 0;
  for (const word of wordsOf(text)) {
    for (const unit of unitsOf(word)) {
      let isFound = false;
      for (let at = 0; at < topics.length; at++) {
        const forms = topics[at];
        const weight = Math.max(forms?.get(unit.text) ?? 0, word.text === unit.text ? 0 : (forms?.get(word.text) ?? 0));
        if (weight > (best[at] ?? 0)) best[at] = weight;
        isFound ||= weight > 0;
      }
      units++;
      if (isFound) found.push(unit);
    }
  }
  const fit = LEAST_FIT + ((1 - LEAST_FIT) * found.length) / Math.max(units, 1);
  return { strengths: best.map((weight) => weight * fit), found };
}

/** How strongly an asset has each topic. `context` says, from 0 to 1, what the index found outside its name and columns. */
export function strengthsOf(fields: Fields, topics: readonly Forms[], context: readonly number[]): number[] {
  const columns = columnsIn(fields);
  const [inNames, inColumns] = [bestOf(ownNames(fields), topics), bestOf(columns, topics)];
  const width = 1 + WIDTH_PENALTY * Math.log2(Math.max(columns.length, 1) / USUAL_WIDTH + 1) - WIDTH_PENALTY;
  return topics.map((_, at) =>
    combined(inNames[at] ?? 0, (inColumns[at] ?? 0) / width, inNames[at] ? 0 : (context[at] ?? 0)),
  );
}

export function combined(inName: number, inColumn: number, inContext: number): number {
  const name = PLACE_WEIGHTS.name * inName;
  const column = PLACE_WEIGHTS.column * inColumn;
  const context = PLACE_WEIGHTS.context * inContext;
  const best = Math.max(name, column, context);
  return best + OTHER_PLACES * (name + column + context - best);
}

export function columnsIn(fields: Fields): string[] {
  return [...new Set(fields.get(FIELD_PATHS)?.map(columnName))];
}

/** A dataset's name without its database and schema. */
export function unqualified(name: string): string {
  return name.replace(/^\S*\.(?=[^.]+$)/, '');
}

function ownNames(fields: Fields): string[] {
  const shown = fields.get(ENTITY_NAME) ?? [];
  if (fields.get(ENTITY_TYPE)?.[0] !== 'dataset') return [...shown];
  const keys = (fields.get(URN) ?? []).filter((urn) => entityTypeOf(urn) === 'dataset').map(labelOf);
  return [...shown, ...(fields.get('name') ?? []), ...keys].map(unqualified);
}

function bestOf(texts: readonly string[], topics: readonly Forms[]): number[] {
  const best = topics.map(() => 0);
  for (const text of texts)
    read(text, topics).strengths.forEach((strength, at) => (best[at] = Math.max(strength, best[at] ?? 0)));
  return best;
}
