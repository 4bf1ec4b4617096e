import {
  isCommon,
  OTHER_PLACES,
  PLACE_WEIGHTS,
  type RoughAnswer,
  type TopicPlaces,
  type WeighedPlaces,
} from '#core/ask';
import { decodeFields } from '#core/indexing';
import type { Hits } from '#core/search';
import { all, any, best, NONE, not, summed, worth, type Query } from './dsl.js';
import { anyMatch, matchQuery } from './matches.js';
import type { Aggregation } from './requests.js';
import type { ScopedIndex } from './scoped-index.js';

/** It runs only for the documents that have the topic in some name. */
const NAME_HOLDS = `
  String name = doc['name'].value.replace(' ', '');
  for (String spelling : params.spellings) if (name.contains(spelling)) return true;
  return false;
`;

/** Whoever matches has the topic this much. */
interface Having {
  readonly weight: number;
  readonly query: Query;
}

/** What OpenSearch has counted of a topic. */
export interface Spread {
  readonly count: number;
  /** It is not looked for in descriptions. */
  readonly isCommon: boolean;
}

export async function spreadOf(index: ScopedIndex, hits: Hits, size: number, places: TopicPlaces): Promise<Spread> {
  const population = await index.queryOf(hits);
  const { inNames, inColumns, elsewhere, whole } = await havingOf(index, hits, population, places);
  const common = isCommon(size, size) && isCommon(await sumOfBest(index, population, inColumns), size);
  const count = await sumOfBest(index, population, [...inNames, ...inColumns, ...(common ? [] : elsewhere), whole]);
  // Assets may have been added since `size` was counted, and a topic of more than all would weigh less than nothing.
  return { count: Math.min(count, size), isCommon: common };
}

/** `dis_max` is `combined`, and a hit's named queries say how much it has each topic outside its columns. */
export async function bestOf(
  index: ScopedIndex,
  hits: Hits,
  topics: readonly (WeighedPlaces & Spread)[] | 'all',
  size: number,
): Promise<RoughAnswer[]> {
  const population = await index.queryOf(hits);
  const ranked = topics === 'all' ? [] : topics;
  const named: { topic: number; weight: number }[] = [];
  const clauses = ranked.map(async ({ places, weight: rarity, isCommon: common }, topic) => {
    const { inNames, inColumns, elsewhere, whole } = await havingOf(index, hits, population, places);
    const inPlace = (place: keyof typeof PLACE_WEIGHTS, having: readonly Having[]): Query =>
      best(
        having.map(({ weight, query }) => {
          const name = place === 'column' ? undefined : String(named.push({ topic, weight }) - 1);
          return worth(rarity * PLACE_WEIGHTS[place] * weight, query, name);
        }),
      );
    const byShownName = (keep: (holds: Query) => Query): Having[] =>
      inNames.map(({ weight, query }, at) => {
        const params = { spellings: places.groups[at]?.spellings };
        return { weight, query: all(query, keep({ script: { script: { source: NAME_HOLDS, params } } })) };
      });
    const context = [...byShownName(not), ...(common ? [] : elsewhere), whole];
    return best(
      [inPlace('name', byShownName(all)), inPlace('column', inColumns), inPlace('context', context)],
      OTHER_PLACES,
    );
  });
  const query = summed(population, await Promise.all(clauses), topics === 'all' ? 0 : 1);
  const sort = [{ weight: 'desc' }, 'nameLength', 'urn'];
  const { hits: found } = await index.send({ query, size, sort: ['_score', ...sort], _source: ['fields'] });
  return found.hits
    .sort((a, b) => Buffer.compare(Buffer.from(String(a.sort.at(-1))), Buffer.from(String(b.sort.at(-1)))))
    .map(({ _source, sort: [, weight], matched_queries: matched = [] }) => {
      const outsideColumns = ranked.map(() => 0);
      for (const { topic, weight: own } of matched.flatMap((name) => named[Number(name)] ?? []))
        outsideColumns[topic] = Math.max(outsideColumns[topic] ?? 0, own);
      return { fields: decodeFields(_source.fields), weight: Number(weight), outsideColumns, meaningPoints: 0 };
    });
}

async function havingOf(
  index: ScopedIndex,
  { merged }: Hits,
  population: Query,
  { groups, ofType, labelled }: TopicPlaces,
): Promise<Record<'inNames' | 'inColumns' | 'elsewhere', Having[]> & { whole: Having }> {
  // SQLite keeps the weights as floats, and the scores are to be the same.
  const having = (place: 'inNames' | 'inColumns' | 'elsewhere'): Having[] =>
    groups.map((group) => ({ weight: Math.fround(group.weight), query: anyMatch(group[place]) }));
  const query = any([matchQuery(ofType), await index.partOf({ ...labelled, merged }, population)]);
  return {
    inNames: having('inNames'),
    inColumns: having('inColumns'),
    elsewhere: having('elsewhere'),
    whole: { weight: 1, query },
  };
}

/** Over the population, the sum of each asset's highest weight: from how many have at least each weight. */
async function sumOfBest(index: ScopedIndex, population: Query, having: readonly Having[]): Promise<number> {
  const weights = [...new Set(having.map(({ weight }) => weight))].sort((a, b) => b - a);
  const filters = weights.map((least) => any(having.filter(({ weight }) => weight >= least).map(({ query }) => query)));
  const query = all(population, filters.at(-1) ?? NONE);
  if (query === NONE) return 0;
  const { aggregations } = await index.send<Aggregation>({
    query,
    size: 0,
    aggs: { having: { filters: { filters } } },
  });
  const counts = aggregations.having?.buckets.map(({ doc_count }) => doc_count) ?? [];
  return weights.reduce((sum, weight, at) => sum + weight * ((counts[at] ?? 0) - (counts[at - 1] ?? 0)), 0);
}
