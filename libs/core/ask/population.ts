import type { Fields } from '#core/indexing';
import type { Hits } from '#core/search';
import type { TopicPlaces } from './topic-places.js';

/** How a store ranks many assets roughly. */
export interface Ranker {
  /** It has the question as a model read it, too. */
  readonly byMeaning: boolean;
  populationOf(hits: Hits): Population;
}

/** The assets that a question may be answered with. In each place, an asset has a topic as much as its best form there counts. */
export interface Population {
  readonly size: number;
  /** How many of them the model has not read yet. */
  readonly unembedded?: number;
  /** How many have the topic. One that has only a loose form counts in part. */
  countOf(places: TopicPlaces): number;
  /**
   * Up to `count` with the most points above 0, in the order of their URNs. A topic gives its weight times `combined`. Of those that
   * tie for the last places, the heaviest win, and then the shortest names. With `all` in place of topics, they all tie.
   */
  best(topics: readonly WeighedPlaces[] | 'all', count: number): RoughAnswer[];
}

export interface WeighedPlaces {
  readonly places: TopicPlaces;
  readonly weight: number;
}

export interface RoughAnswer {
  readonly fields: Fields;
  readonly weight: number;
  /** For each topic, how much it has it outside its columns. */
  readonly outsideColumns: readonly number[];
  readonly meaningPoints: number;
}
