import { Failure, LIMITS } from '#base/errors';
import type { Answers } from '#core/api';
import { combined, formsOf, rank, rarity, strengthsOf, topicsOf, type Forms } from '#core/ask';
import type { Question } from '#core/catalog';
import { decodeFields, ENTITY_TYPE, filterOf, parseQueryText, type QueryText } from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import { select, type Selected } from '../search/selection.js';
import { FIELDS, type Session } from '../search/session.js';
import { sql } from '../search/sql.js';
import { summaryOf } from '../search/summaries.js';
import { respelledApart } from '../search/typos.js';
import { evidence } from './evidence.js';
import { linksAmong } from './links.js';
import { meaningOf, type Meaning } from './meaning.js';
import { occurrencesOf, type Occurrences } from './occurrences.js';
import { IS_ASKED, Population } from './population.js';

export interface IndexQuestion extends Question {
  readonly meaning?: Meaning;
}

/** The index ranks every asset roughly. This many of the best are then read, and ranked with care. */
const CANDIDATES = 200;

interface Weighed extends Occurrences {
  readonly term: string;
  readonly forms: Forms;
  readonly weight: number;
  /** It says what the question is about, and not how to answer. */
  readonly isSubject: boolean;
}

/** Every count is taken over the assets that the question may be answered with, so no other entity moves a score. */
export function ask(session: Session, question: IndexQuestion, mayCorrect = true): Answers {
  if (question.text.length > LIMITS.queryCharacters)
    throw new Failure('invalid', `the question is longer than the limit of ${LIMITS.queryCharacters} characters`);
  const text = parseQueryText(session.schema, question.text);
  const selected = selectAssets(session, question, text);
  const population = new Population(session, selected.hits);
  const topics = weighTopics(session, population, text.name);
  const subjects = topics.filter(({ isSubject }) => isSubject);
  // A model understands words that the catalog lacks, so with one `wages` must not become `pages`.
  if (mayCorrect && !question.meaning && subjects.every(({ count }) => count === 0)) {
    const correctedText = respelledApart(
      session,
      text,
      subjects.map(({ term }) => term),
      selected.narrowing,
    );
    const answers = correctedText && ask(session, { ...question, text: correctedText }, false);
    if (answers && answers.results.length > 0) return { ...answers, correctedText };
  }
  const meaning = question.meaning && meaningOf(session, population, question.meaning);

  const rough = meaning ? Float64Array.from(meaning.points) : new Float64Array(population.size);
  for (const { weight, name, column, context } of topics)
    for (let at = 0; at < rough.length; at++)
      rough[at] = (rough[at] ?? 0) + weight * combined(name[at] ?? 0, column[at] ?? 0, context[at] ?? 0);

  // Filters alone leave nothing to rank by, and all that passes them answers.
  if (topics.length === 0 && text.criteria.length > 0) rough.fill(1);

  const forms = topics.map((topic) => topic.forms);
  const best = population.best(rough, CANDIDATES);
  const candidates = session
    .rows<[number, string, number, string]>(
      sql`${session.select(sql`d.id, d.type, d.weight, ${FIELDS}`, best)} ORDER BY d.urn`,
    )
    .map(([id, type, weight, stored]) => {
      checkInterrupt();
      const [at, fields] = [population.positionOf(id), decodeFields(stored)];
      const inContext = topics.map(({ name, context }) => Math.max(name[at] ?? 0, context[at] ?? 0));
      const points = strengthsOf(fields, forms, inContext).map((value, topic) => value * (topics[topic]?.weight ?? 0));
      const prior = (1 + (session.schema.entities.get(type)?.prior ?? 0)) / 2;
      return { fields, points: [...points, meaning?.points[at] ?? 0], weight: weight * prior };
    });

  const present = evidence(session, selected, topics);
  return {
    results: rank(candidates, linksAmong(session, candidates))
      .slice(0, question.limit)
      .map(({ fields, score }) => ({ ...summaryOf(fields, true), score, ...present(fields) })),
    ...(meaning && { unembedded: meaning.unembedded }),
  };
}

function selectAssets(session: Session, { entityTypes = [], filter = [] }: Question, text: QueryText): Selected {
  const both = (filter.length > 0 ? filter : [[]]).flatMap((given) =>
    (text.criteria.length > 0 ? filterOf(text.criteria) : [[]]).map((typed) => [...given, ...typed]),
  );
  const exclusions = text.excluded.map((terms) => `-"${terms.join(' ')}"`).join(' ');
  const selected = select(session, { text: exclusions, entityTypes, filter: both, merge: true });
  const namesType = both.flat().some(({ field, negated }) => field === ENTITY_TYPE && !negated);
  if (entityTypes.length > 0 || namesType) return selected;
  return { ...selected, hits: { ...selected.hits, conditions: [...selected.hits.conditions, IS_ASKED] } };
}

/** The vocabulary is everyone's, but only proposes forms: one counts where an asset of the population has it. */
function weighTopics(session: Session, population: Population, words: string): Weighed[] {
  const topics = topicsOf(words);
  const [vocabulary] = session.column<string | null>(sql`SELECT group_concat(word, ' ') FROM search_spellings`);
  const padded = ` ${vocabulary ?? ''} `;
  return topics.map((topic) => {
    const forms = formsOf(topic, padded);
    const found = occurrencesOf(session, population, topic, forms);
    const weight = topic.weight * rarity(found.count, population.size);
    return { ...found, term: topic.term, forms, weight, isSubject: topic.weight === 1 };
  });
}
