import type { Answers } from '#core/api';
import { ask as askWith, combined, type Population, type TopicPlaces } from '#core/ask';
import type { Question } from '#core/catalog';
import { decodeFields } from '#core/indexing';
import type { Hits } from '#core/search';
import type { CachingSession } from '../search/cache/session.js';
import { FIELDS } from '../search/expressions.js';
import { sql } from '../search/sql.js';
import { meaningOf, type Meaning } from './meaning.js';
import { occurrencesOf, type Occurrences } from './occurrences.js';
import { Positions } from './positions.js';

export interface IndexQuestion extends Question {
  readonly meaning?: Meaning;
}

export function ask(session: CachingSession, { meaning, ...question }: IndexQuestion): Answers {
  const ranker = {
    byMeaning: meaning !== undefined,
    populationOf: (hits: Hits) => populationOf(session, hits, meaning),
  };
  return askWith(session, ranker, question);
}

/** What is known of the assets is kept by their positions. */
function populationOf(session: CachingSession, hits: Hits, question: Meaning | undefined): Population {
  const positions = new Positions(session, hits);
  const meaning = question && meaningOf(session, positions, question);
  const known = new Map<TopicPlaces, Occurrences>();
  const locate = (places: TopicPlaces): Occurrences => {
    const found = known.get(places) ?? occurrencesOf(positions, places);
    known.set(places, found);
    return found;
  };
  return {
    size: positions.size,
    unembedded: meaning?.unembedded,
    countOf: (places) => locate(places).count,
    best(rankedBy, count) {
      const topics = rankedBy === 'all' ? [] : rankedBy.map(({ places, weight }) => ({ ...locate(places), weight }));
      const rough = meaning ? Float64Array.from(meaning.points) : new Float64Array(positions.limit);
      for (const { weight, sets } of topics)
        for (const { name, column, context, positions: alike } of sets) {
          const points = weight * combined(name, column, context);
          if (points > 0) alike.forEach((at) => (rough[at] = (rough[at] ?? 0) + points));
        }
      if (rankedBy === 'all') positions.all.forEach((at) => (rough[at] = 1));
      const rows = session.rows<[number, number, string]>(
        sql`${session.select(sql`d.id, d.weight, ${FIELDS}`, positions.best(rough, count))} ORDER BY +d.urn`,
      );
      return rows.map(([id, weight, stored]) => {
        const at = positions.positionOf(id);
        const outsideColumns = topics.map(({ sets }) => {
          const own = sets.find((set) => set.positions.has(at));
          return own ? Math.max(own.name, own.context) : 0;
        });
        return { fields: decodeFields(stored), weight, outsideColumns, meaningPoints: meaning?.points[at] ?? 0 };
      });
    },
  };
}
