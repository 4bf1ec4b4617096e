import { Failure, LIMITS } from '#base/errors';
import type { Answers } from '#core/api';
import type { Question } from '#core/catalog';
import { ENTITY_TYPE, filterOf, parseQueryText, URN, type QueryText } from '#core/indexing';
import {
  checkInterrupt,
  meeting,
  narrowed,
  respelledApart,
  select,
  summaryOf,
  type Condition,
  type Selected,
  type Session,
} from '#core/search';
import { evidence } from './evidence.js';
import { UNASKED_TYPES } from './passage.js';
import type { Population, Ranker, WeighedPlaces } from './population.js';
import { topicsOf } from './question.js';
import { rank, rarity } from './ranking.js';
import { formsOf, rootsOf, type Forms } from './spelling.js';
import { strengthsOf } from './strength.js';
import { placesOf } from './topic-places.js';

/** Whether a document is of a type that a question need not name. */
export const IS_ASKED: Condition = { kind: 'notOfType', types: UNASKED_TYPES };

/** The index ranks every asset roughly. This many of the best are then read, and ranked with care. */
const CANDIDATES = 200;

interface Weighed extends WeighedPlaces {
  readonly term: string;
  readonly forms: Forms;
  readonly count: number;
  /** It says what the question is about, and not how to answer. */
  readonly isSubject: boolean;
}

/** Every count is taken over the assets that the question may be answered with, so no other entity moves a score. */
export function ask(session: Session, ranker: Ranker, question: Question, mayCorrect = true): Answers {
  if (question.text.length > LIMITS.queryCharacters)
    throw new Failure('invalid', `the question is longer than the limit of ${LIMITS.queryCharacters} characters`);
  const text = parseQueryText(session.schema, question.text);
  const selected = selectAssets(session, question, text);
  const population = ranker.populationOf(selected.hits);
  const topics = weighTopics(session, population, text.name);
  const subjects = topics.filter(({ isSubject }) => isSubject);
  // A model understands words that the catalog lacks, so with one `wages` must not become `pages`.
  if (mayCorrect && !ranker.byMeaning && subjects.every(({ count }) => count === 0)) {
    const correctedText = respelledApart(
      session,
      text,
      subjects.map(({ term }) => term),
      selected.narrowing,
    );
    const answers = correctedText && ask(session, ranker, { ...question, text: correctedText }, false);
    if (answers && answers.results.length > 0) return { ...answers, correctedText };
  }

  // Filters alone leave nothing to rank by, and all that passes them answers.
  const rankedBy = topics.length === 0 && text.criteria.length > 0 ? 'all' : topics;
  const best = population.best(rankedBy, CANDIDATES);
  const links = session.linksAmong(best.flatMap(({ fields }) => fields.get(URN) ?? []));
  const forms = topics.map((topic) => topic.forms);
  const candidates = best.map(({ fields, weight, outsideColumns, meaningPoints }) => {
    checkInterrupt();
    const points = strengthsOf(fields, forms, outsideColumns).map(
      (value, topic) => value * (topics[topic]?.weight ?? 0),
    );
    const prior = (1 + (session.schema.entities.get(fields.get(ENTITY_TYPE)?.[0] ?? '')?.prior ?? 0)) / 2;
    return { fields, points: [...points, meaningPoints], weight: weight * prior };
  });

  const present = evidence(session, selected, topics);
  return {
    results: rank(candidates, links)
      .slice(0, question.limit)
      .map(({ fields, score }) => ({ ...summaryOf(fields, true), score, ...present(fields) })),
    ...(ranker.byMeaning && { unembedded: population.unembedded }),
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
  return { ...selected, hits: narrowed(selected.hits, meeting(IS_ASKED)) };
}

/** The vocabulary is everyone's, but only proposes forms: one counts where an asset of the population has it. */
function weighTopics(session: Session, population: Population, words: string): Weighed[] {
  const topics = topicsOf(words);
  const vocabulary = session.vocabulary(rootsOf(topics));
  return topics.map((topic) => {
    const forms = formsOf(topic, vocabulary);
    const places = placesOf(session, topic, forms);
    const count = population.countOf(places);
    const weight = topic.weight * rarity(count, population.size);
    return { places, count, term: topic.term, forms, weight, isSubject: topic.weight === 1 };
  });
}
