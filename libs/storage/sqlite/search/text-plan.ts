import { entityTypeOf } from '#base/urn';
import { URN, widened, type Channel, type FieldInfo, type QueryText } from '#core/indexing';
import { EVERYTHING, nameKeys, valueKey } from './keys.js';
import { allOf, anyOf, NOTHING, phrase, without, type Match } from './match.js';
import { prefixOf } from './postings.js';
import { urnsNamed } from './references.js';
import type { Session } from './session.js';
import { phraseIn, wordMatch } from './term-match.js';

/** How the index answers the text of a query, leaving its filters aside. */
export interface TextPlan {
  readonly match: Match;
  /** Entities that are called just what was typed. They match even if that looks like syntax. */
  readonly verbatim: Match;
  /** Ways of being exactly what was asked for, the strictest first. */
  readonly exact: readonly Match[];
  /** By falling boost. A document is at the first level that it matches: it has every word in a field with at least that boost. */
  readonly levels: readonly { readonly boost: number; readonly match: Match }[];
  /** Tags, owners and the like that the text names. Whatever refers to them matches too. */
  readonly references: readonly string[];
}

/** These label an entity, so the name of a tag or an owner finds it. The name of its container does not. */
const LABEL_FIELDS = new Set(['tags', 'glossaryTerms', 'owners', 'domains'].flatMap(widened));

export function planSearchText(session: Session, text: QueryText): TextPlan {
  const { schema } = session;
  if (text.typed === '') return { match: EVERYTHING, verbatim: NOTHING, exact: [], levels: [], references: [] };
  const fields = [...schema.fields.values()].filter((field) => field.kind === 'urn' && field.searched);
  const { verbatim } = nameKeys(text.typed);
  if (text.isUrn) {
    const exact = [valueKey(URN, text.typed), verbatim];
    const match = anyOf([...exact, ...fields.map(({ name }) => valueKey(name, text.typed))]);
    return { match, verbatim, exact, levels: [], references: [text.typed] };
  }

  const channels = schema.channels.filter((channel) => channel.searched);
  const inChannels = (some: readonly Channel[]): Match =>
    allOf([...text.words.map((word) => wordMatch(word, some)), ...text.phrases.map((terms) => phraseIn(terms, some))]);
  const lookups = text.words.reduce((sum, { parts }) => sum + parts.length, text.phrases.length);
  const hasTerms = text.words.length + text.phrases.length > 0;
  const onlyNarrows = text.name === '' && text.criteria.length + text.excluded.length > 0;
  const loose = text.name !== '' && text.phrases.length === 0;
  const labels = fields.filter(({ name }) => LABEL_FIELDS.has(name));
  const references = hasTerms ? urnsNamed(session, text.name, labels) : [];
  const exact = exactNames(text);
  const found = anyOf([
    hasTerms ? inChannels(channels) : NOTHING,
    ...(loose ? exact : []),
    referringTo(references, labels),
  ]);
  return {
    match: without(onlyNarrows ? EVERYTHING : found, anyOf(text.excluded.map((terms) => phraseIn(terms, channels)))),
    verbatim,
    exact,
    levels: hasTerms ? levelsOf(channels, inChannels, lookups === 1) : [],
    references,
  };
}

/** Every word is the start of a word in a field with `enableAutocomplete`. */
export function planCompletion(session: Session, text: QueryText): TextPlan {
  const terms = [...text.words.flatMap(({ parts }) => parts.map((part) => part.text)), ...text.phrases.flat()];
  if (terms.length === 0) return planSearchText(session, text);
  const channels = session.schema.channels.filter((channel) => channel.completed);
  const inChannels = (some: readonly Channel[]): Match =>
    allOf(terms.map((term) => anyOf(some.map(({ mark }) => phrase([mark + prefixOf(term)])))));
  const exact = exactNames(text);
  const { verbatim } = nameKeys(text.typed);
  return { match: anyOf([inChannels(channels), ...exact]), verbatim, exact, levels: [], references: [] };
}

function exactNames({ typed, name }: QueryText): Match[] {
  if (name === '') return [nameKeys(typed).verbatim];
  const { verbatim, folded, spelled, tail } = nameKeys(name);
  return [...new Set([nameKeys(typed).verbatim, verbatim, folded, spelled, tail])].filter((key) => key !== undefined);
}

/** A lone term or phrase lies in one field, so a level need not look again in the channels of those above it. */
function levelsOf(
  channels: readonly Channel[],
  inChannels: (some: Channel[]) => Match,
  isOneLookup: boolean,
): TextPlan['levels'] {
  const boosts = [...new Set(channels.map(({ boost }) => boost))].sort((a, b) => b - a);
  const isOf = (level: number, { boost }: Channel): boolean => (isOneLookup ? boost === level : boost >= level);
  const levels = boosts.map((boost) => ({
    boost,
    match: inChannels(channels.filter((channel) => isOf(boost, channel))),
  }));
  // A level that adds nothing to the one above has no documents of its own. The last is for the rest.
  return levels.filter(
    ({ match }, at) => at === levels.length - 1 || (match !== NOTHING && match !== levels[at - 1]?.match),
  );
}

function referringTo(urns: readonly string[], fields: readonly FieldInfo[]): Match {
  return anyOf(
    urns.flatMap((urn) =>
      fields.filter(({ targets }) => targets.has(entityTypeOf(urn))).map(({ name }) => valueKey(name, urn)),
    ),
  );
}
