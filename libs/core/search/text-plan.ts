import { groupBy } from '#base/multimap';
import { URN, type Channel, type QueryText, type Word } from '#core/indexing';
import { beginsColumn, isColumnNamed } from './column-match.js';
import { complement, intersection, matching, union, type Hits } from './hits.js';
import { EVERYTHING, nameKeys, valueKey } from './keys.js';
import { labelledWith, namedLabels, tablesByColumnEntities, urnHasTerms, type NamedLabels } from './labels.js';
import { allOf, anyOf, NOTHING, phrase, textOf, type Match } from './match.js';
import { prefixOf } from './postings.js';
import type { Session } from './session.js';
import { phraseIn, wordMatch } from './term-match.js';

/** How the index answers the text of a query, leaving its filters aside. */
export interface TextPlan {
  readonly hits: Hits;
  /** Ways of being exactly what was asked for, the strictest first. */
  readonly exact: readonly Match[];
  /** By falling boost. A document is at the first level that it matches: it has every word in a field with at least that boost. */
  readonly levels: readonly Level[];
  /** Tags, owners and the like that the text names. Whatever refers to them matches too. */
  readonly references: readonly string[];
}

export interface Level {
  readonly boost: number;
  readonly match: Match;
  /** The document's name must also have the text's words in a row. */
  readonly inRow?: boolean;
}

/** For a column that is called just the text: above a description with the words, and below a name that starts with them. */
const WHOLE_COLUMN_BOOST = 3;
/** Names that have the words in a row complete first, then columns, then other names. The steps outweigh a name's closeness. */
const COMPLETION_BOOSTS = { inRow: 20, column: 10, scattered: 1 };

export function planSearchText(session: Session, text: QueryText): TextPlan {
  const { schema } = session;
  if (text.typed === '') return { hits: matching(EVERYTHING), exact: [], levels: [], references: [] };
  if (text.isUrn) return planUrn(session, text.typed);

  const channels = schema.channels.filter((channel) => channel.searched);
  const inChannels = (some: readonly Channel[]): Match =>
    allOf([...text.words.map((word) => wordMatch(word, some)), ...text.phrases.map((terms) => phraseIn(terms, some))]);
  const lookups = text.words.reduce((sum, { parts }) => sum + parts.length, text.phrases.length);
  const onlyNarrows = text.name === '' && text.criteria.length + text.excluded.length > 0;
  const loose = text.name !== '' && text.phrases.length === 0;
  const labels = lookups > 0 ? namedLabels(session, text) : { whole: [], byWord: new Map<Word, string[]>() };
  const names = exactNames(text);
  const found = union([
    lookups > 0 ? withAllTerms(session, text, labels, channels) : matching(NOTHING),
    matching(anyOf(loose ? names : [])),
    labelledWith(session, labels.whole),
  ]);
  const excluded = union(text.excluded.map((terms) => withTerms(session, terms, phraseIn(terms, channels))));
  const column = isColumnNamed(text.name);
  // Nobody joins words as `customer_id` does unless that is a name. A lone `orders` more likely means a table.
  const isIdentifier = lookups > 1 && !/\s/.test(text.name);
  const levels = lookups > 0 ? levelsOf(channels, inChannels, lookups === 1) : [];
  return {
    hits: intersection([onlyNarrows ? matching(EVERYTHING) : found, complement(excluded)]),
    exact: isIdentifier ? [...names, column] : names,
    levels: isIdentifier || lookups === 0 ? levels : byBoost([...levels, { boost: WHOLE_COLUMN_BOOST, match: column }]),
    references: [...new Set([labels.whole, ...labels.byWord.values()].flat())],
  };
}

/** Every word is the start of a word in a name, or the text is the start of a column's name. */
export function planCompletion(session: Session, text: QueryText): TextPlan {
  const terms = [...text.words.flatMap(({ parts }) => parts.map((part) => part.text)), ...text.phrases.flat()];
  if (terms.length === 0) return planSearchText(session, text);
  const channels = session.schema.channels.filter((channel) => channel.completed);
  const named = allOf(terms.map((term) => anyOf(channels.map(({ mark }) => phrase([mark + prefixOf(term)])))));
  const [exact, column] = [exactNames(text), beginsColumn(text.name)];
  const levels = [
    { boost: COMPLETION_BOOSTS.inRow, match: named, inRow: terms.length > 1 },
    { boost: COMPLETION_BOOSTS.column, match: column },
    { boost: COMPLETION_BOOSTS.scattered, match: named },
  ];
  return {
    hits: matching(anyOf([named, column, ...exact])),
    exact,
    levels: column === NOTHING ? [] : levels,
    references: [],
  };
}

function planUrn(session: Session, urn: string): TextPlan {
  const fields = [...session.schema.fields.values()].filter((field) => field.kind === 'urn' && field.searched);
  const exact = [valueKey(URN, urn), nameKeys(urn).verbatim];
  const match = anyOf([...exact, ...fields.map(({ name }) => valueKey(name, urn))]);
  return { hits: union([matching(match), labelledWith(session, [urn])]), exact, levels: [], references: [urn] };
}

/** Each word is in a searched field, or is part of the name of a label. */
function withAllTerms(session: Session, text: QueryText, { byWord }: NamedLabels, channels: readonly Channel[]): Hits {
  const withWord = (word: Word): Hits => {
    const terms = word.parts.map((part) => part.text);
    return union([withTerms(session, terms, wordMatch(word, channels)), labelledWith(session, byWord.get(word) ?? [])]);
  };
  return intersection([
    ...text.words.map(withWord),
    ...text.phrases.map((terms) => withTerms(session, terms, phraseIn(terms, channels))),
  ]);
}

/** What matches, and the tables that would if the tags and terms of their columns' entities were in their schemas. */
function withTerms(session: Session, terms: readonly string[], match: Match): Hits {
  return union([matching(match), tablesByColumnEntities(session, match, (label) => urnHasTerms(label, terms))]);
}

function exactNames({ typed, name }: QueryText): Match[] {
  if (name === '') return [nameKeys(typed).verbatim];
  const { verbatim, folded, spelled, tail } = nameKeys(name);
  return [...new Set([nameKeys(typed).verbatim, verbatim, folded, spelled, tail])].filter((key) => key !== undefined);
}

/** A lone term or phrase lies in one field, so a level need not look again in the channels of those above it. */
function levelsOf(channels: readonly Channel[], inChannels: (some: Channel[]) => Match, isOneLookup: boolean): Level[] {
  const boosts = [...new Set(channels.map(({ boost }) => boost))].sort((a, b) => b - a);
  const isOf = (level: number, { boost }: Channel): boolean => (isOneLookup ? boost === level : boost >= level);
  const levels = boosts.map((boost) => ({
    boost,
    match: inChannels(channels.filter((channel) => isOf(boost, channel))),
  }));
  // A level that adds nothing to the one above has no documents of its own. The last is for the rest.
  return levels.filter(
    ({ match }, at) =>
      at === levels.length - 1 || (match !== NOTHING && textOf(match) !== textOf(levels[at - 1]?.match ?? NOTHING)),
  );
}

/** One level for each boost, the highest first. */
export function byBoost(levels: readonly Level[]): Level[] {
  return [...groupBy(levels, ({ boost }) => boost)]
    .map(([boost, same]) => ({ boost, match: anyOf(same.map(({ match }) => match)) }))
    .sort((a, b) => b.boost - a.boost);
}
