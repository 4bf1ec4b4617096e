import { groupBy } from '#base/multimap';
import type { Forms, Topic } from '#core/ask';
import { COLUMN_CHANNEL, entityTypeNamed, parseQueryText } from '#core/indexing';
import { labelledWith, namedLabels } from '../search/labels.js';
import { phrase } from '../search/match.js';
import { ofTypes } from '../search/references.js';
import type { Session } from '../search/session.js';
import { sql, Sql } from '../search/sql.js';
import { idsOf, type Population } from './population.js';

/** Where the assets have a topic. Each array holds, by position, the weight of the best form that the asset has there. */
export interface Occurrences {
  readonly name: Float32Array;
  readonly column: Float32Array;
  readonly context: Float32Array;
  /** How many assets have it. One that has only a loose form counts in part. */
  readonly count: number;
}

/** Models give names a `boostScore` of about 10, and everything else much less. */
const MIN_NAME_BOOST = 5;
/** A word that half of the assets have in a column, and at least this many, is worth too little to look for in descriptions too. */
const MIN_COMMON_COUNT = 5000;

/** Reads the full-text index alone, not the documents, so that a word which most assets have stays cheap. */
export function occurrencesOf(session: Session, population: Population, topic: Topic, forms: Forms): Occurrences {
  const blank = (): Float32Array => new Float32Array(population.size);
  const [name, column, context] = [blank(), blank(), blank()];
  const note = (place: Float32Array, weight: number, ids: readonly number[]): void => {
    for (const id of ids) {
      const at = population.positionOf(id);
      if (at >= 0 && weight > (place[at] ?? 0)) place[at] = weight;
    }
  };
  const channels = session.schema.channels.filter(({ searched, prefixes }) => searched && !prefixes);
  const marksOf = (wanted: (boost: number) => boolean): string[] =>
    channels.filter((channel) => channel.mark !== COLUMN_CHANNEL.mark && wanted(channel.boost)).map(({ mark }) => mark);

  const groups = [...groupBy([...forms], ([, weight]) => weight)].map(([weight, entries]) => {
    const terms = entries.map(([form]) => form.split(' '));
    const inChannels = (marks: readonly string[]): string[] =>
      marks.flatMap((mark) => terms.map((form) => phrase(form.map((term) => mark + term))));
    return { weight, spellings: terms.map((form) => form.join('')), inChannels };
  });

  for (const { weight, spellings, inChannels } of groups) {
    const named = having(session, inChannels(marksOf((boost) => boost >= MIN_NAME_BOOST)));
    const [inName, inQualifier] = splitByShownName(session, population, named, spellings);
    note(name, weight, inName);
    note(context, weight, inQualifier);
    note(column, weight, having(session, inChannels([COLUMN_CHANNEL.mark])));
  }
  const inColumns = column.reduce((sum, weight) => sum + weight, 0);
  if (inColumns < Math.max(population.size / 2, MIN_COMMON_COUNT))
    for (const { weight, inChannels } of groups)
      note(context, weight, having(session, inChannels(marksOf((boost) => boost < MIN_NAME_BOOST))));
  note(context, 1, ofTypeOrLabel(session, population, topic));

  let count = 0;
  for (let at = 0; at < population.size; at++) count += Math.max(name[at] ?? 0, column[at] ?? 0, context[at] ?? 0);
  return { name, column, context, count };
}

/** The documents with any of the matches, in or out of the population. */
function having(session: Session, matches: readonly string[]): number[] {
  const of = (postings: Sql): Sql => sql`SELECT p.rowid AS id FROM json_each(${JSON.stringify(matches)}) wanted
    CROSS JOIN ${postings} p WHERE p.${postings} MATCH wanted.value`;
  return idsOf(session, sql`${of(new Sql('search_postings'))} UNION ALL ${of(new Sql('regrouped_postings'))}`);
}

/** The index does not tell `sales.orders` from `shop.sales`, and a schema's name would lift thousands of tables alike. */
function splitByShownName(
  session: Session,
  population: Population,
  all: readonly number[],
  spellings: readonly string[],
): [inName: number[], elsewhere: number[]] {
  if (all.length === 0) return [[], []];
  const pattern = new RegExp(spellings.join('|'));
  const shown = session.test(sql`replace(d.name_terms, ' ', '')`, (name) => pattern.test(name));
  const inName = new Set(idsOf(session, session.select(sql`d.id AS id`, population.only(all, shown))));
  return [[...inName], all.filter((id) => !inName.has(id))];
}

/** `dashboard` finds dashboards, and `finance` what is in the domain of that name, whose URN may say nothing. */
function ofTypeOrLabel(session: Session, { hits }: Population, { term, spellings }: Topic): number[] {
  const types = spellings.flatMap((spelling) => entityTypeNamed(session.schema, spelling) ?? []);
  const { whole } = namedLabels(session, parseQueryText(session.schema, term));
  const labelled = { ...labelledWith(session, whole), merged: hits.merged };
  return [
    ...(types.length > 0 ? having(session, [ofTypes(types)]) : []),
    ...(whole.length > 0 ? idsOf(session, session.select(sql`d.id AS id`, labelled)) : []),
  ];
}
