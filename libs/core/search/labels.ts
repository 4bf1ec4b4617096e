import { entityTypeOf } from '#base/urn';
import {
  ENTITY_NAME,
  inflections,
  termsOf,
  URN,
  widened,
  wordGroups,
  type FieldInfo,
  type QueryText,
  type Word,
} from '#core/indexing';
import { columnEntityLabels } from './column-entities.js';
import { matching, matchingAny, union, NOT_REMOVED, type Hits } from './hits.js';
import { nameKeys, urnKey, valueKey } from './keys.js';
import { allOf, anyOf, NOTHING, type Match } from './match.js';
import { nameTermsOf } from './ranking.js';
import { ofTypes, urnsNamed } from './references.js';
import type { Session } from './session.js';
import { spellingMatch } from './term-match.js';

// Tags, terms, owners and domains label an entity, so their names find it. The name of its container does not.

export const COLUMN_LABEL_FIELDS = ['tags', 'glossaryTerms'];
const LABEL_FIELDS = [...COLUMN_LABEL_FIELDS, 'owners', 'domains'].flatMap(widened);
/** A name is looked for in this many of a text's words, and in runs of up to this many. */
const [MAX_WORDS, MAX_RUN] = [8, 4];

export interface NamedLabels {
  /** Those whose name is the whole text. */
  readonly whole: readonly string[];
  /** For each word, those whose name is some words in a row that include it, and the people who have it in their name. */
  readonly byWord: ReadonlyMap<Word, readonly string[]>;
}

export function namedLabels(session: Session, text: QueryText): NamedLabels {
  const { typed, name } = text;
  const fields = labelFields(session);
  const groups = wordGroups(text).slice(0, MAX_WORDS);
  const runs = groups
    .flatMap((_, from) =>
      groups.slice(from, from + MAX_RUN).map((_, more) => groups.slice(from, from + more + 1).flat()),
    )
    .map((words) => ({ words, name: typed.slice(words[0]?.start, words.at(-1)?.end) }));
  const byWord = peopleByWord(session, groups.flat());
  // Most texts name no label, which one lookup shows.
  const anyName = anyOf([name, ...runs.map((run) => run.name)].map((each) => nameKeys(each).spelled ?? NOTHING));
  const types = ofTypes(new Set(fields.flatMap(({ targets }) => [...targets])));
  if (session.count(matching(allOf([anyName, types])), 1) === 0) return { whole: [], byWord };
  for (const run of runs) {
    const urns = urnsNamed(session, run.name, fields);
    for (const word of run.words) byWord.set(word, [...(byWord.get(word) ?? []), ...urns]);
  }
  return { whole: urnsNamed(session, name, fields), byWord };
}

/** People go by a first or a last name alone. */
function peopleByWord(session: Session, words: readonly Word[]): Map<Word, string[]> {
  const match = allOf([ofTypes(['corpuser']), anyOf(words.map(({ text }) => spellingMatch(session.schema, text)))]);
  const people = session
    .documents({ match, conditions: [NOT_REMOVED] }, { only: [ENTITY_NAME] })
    .map((fields) => [fields.get(URN)?.[0] ?? '', nameTermsOf(fields.get(ENTITY_NAME)?.[0] ?? '')] as const);
  const called = (text: string): string[] =>
    people.filter(([, name]) => name.includes(` ${text} `)).map(([urn]) => urn);
  return new Map(words.map((word) => [word, called(word.text)]));
}

/** What has one of these labels, on itself or on a column. */
export function labelledWith(session: Session, urns: readonly string[]): Hits {
  const keysIn = (fields: readonly FieldInfo[]): Match =>
    anyOf(
      urns.flatMap((urn) =>
        fields.filter(({ targets }) => targets.has(entityTypeOf(urn))).map(({ name }) => valueKey(name, urn)),
      ),
    );
  const own = keysIn(labelFields(session));
  return union([matching(own), tablesByColumnEntities(session, own, (label) => urns.includes(label))]);
}

/** The tables that have a column whose entity is among the candidates, and has a tag or a term that is wanted. */
export function tablesByColumnEntities(
  session: Session,
  candidates: Match,
  isWanted: (label: string) => boolean,
): Hits {
  const tables = (candidates === NOTHING ? [] : COLUMN_LABEL_FIELDS)
    .flatMap((field) => [...columnEntityLabels(session, field, matching(candidates))])
    .filter(([, columns]) => columns.some(({ label }) => isWanted(label)));
  return matchingAny(tables.map(([urn]) => urnKey(urn)));
}

/** Whether the terms are in a label's URN, as `sensitive` is in `urn:li:tag:Sensitive_Data`. */
export function urnHasTerms(label: string, terms: readonly string[]): boolean {
  const own = termsOf(label);
  const has = (term: string): boolean => inflections(term).some((each) => own.includes(each));
  return terms.every(has) || own.join('') === terms.join('');
}

function labelFields({ schema }: Session): FieldInfo[] {
  return LABEL_FIELDS.flatMap((name) => schema.fields.get(name) ?? []);
}
