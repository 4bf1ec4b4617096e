import type { Population, Ranker, TopicPlaces } from '#core/ask';
import { decodeFields, PLACE, type Fields, type SearchSchema } from '#core/indexing';
import {
  meeting,
  SUMMARIZED,
  type Hits,
  type Page,
  type PageRequest,
  type PointLeaf,
  type Session,
  type Tally,
} from '#core/search';
import { countRequest, tallyOf } from './counts.js';
import { readPage } from './paging.js';
import { bestOf, spreadOf, type Spread } from './population.js';
import type { Reads } from './replay.js';
import type { ScopedIndex } from './scoped-index.js';
import { spellingsHolding, spellingsNear } from './spellings.js';

/** One run of a query. Each answer is loaded once, under a key that is its question. */
export class RemoteSession implements Session, Ranker {
  readonly schema: SearchSchema;
  readonly byMeaning = false;

  constructor(
    private readonly index: ScopedIndex,
    private readonly reads: Reads,
  ) {
    this.schema = index.schema;
  }

  count(hits: Hits, max?: number): number {
    return this.reads.lookUp(['count', hits, max], () => this.countHits(hits, max), 0);
  }

  exceeds(hits: Hits, count: number): boolean {
    return this.reads.require(['count', hits, count + 1], () => this.countHits(hits, count + 1)) > count;
  }

  urns(hits: Hits, max?: number): string[] {
    return this.reads.lookUp(['urns', hits, max], () => this.listUrns(hits, max), []);
  }

  documents(hits: Hits, { only, max }: Parameters<Session['documents']>[1] = {}): Fields[] {
    const part = only?.every((field) => SUMMARIZED.includes(field)) ? 'summary' : 'fields';
    const load = async (): Promise<Fields[]> =>
      this.index.list(await this.index.queryOf(hits), part, ({ _source }) => decodeFields(_source[part]), max);
    return this.reads.lookUp(['documents', hits, part, max], load, []);
  }

  countValues(hits: Hits, fields: readonly string[]): Tally {
    const load = (): Promise<Tally> => this.readCounted(hits, { order: [], limit: 0, offset: 0 }, fields, Infinity);
    return this.reads.measure(['values', hits, fields], load, { total: 0, counts: new Map() });
  }

  page(hits: Hits, request: PageRequest): Page {
    return this.reads.require(['page', hits], async () =>
      readPage(this.index, { ...hits, query: await this.index.queryOf(hits) }, request),
    );
  }

  countedPage(hits: Hits, request: PageRequest, fields: readonly string[], max: number): Page & Tally {
    const ranked = request.order.map((ordering) => ordering.by === 'score' && ordering.ranking.text.typed);
    return this.reads.require(['counted', hits, ranked], () => this.readCounted(hits, request, fields, max));
  }

  /** OpenSearch caches the filters that it meets again. */
  prepared(hits: Hits): Hits {
    return hits;
  }

  placesWithEntities(): string[] {
    const load = (): Promise<Tally> =>
      this.readCounted(meeting(), { order: [], limit: 0, offset: 0 }, [PLACE], Infinity);
    const places = this.reads.require(['places'], load).counts.get(PLACE)?.keys() ?? [];
    return [...places].filter((place) => place.includes(',"urn:'));
  }

  spellingsHolding(part: string): string[] {
    return this.reads
      .require(['holding', part], () => spellingsHolding(this.index.send, part))
      .filter((word) => word !== part);
  }

  spellingsNear(word: string, maxEdits: number): string[] {
    return this.reads.require(['near', word, maxEdits], () => spellingsNear(this.index.send, word, maxEdits));
  }

  vocabulary(parts: readonly string[]): string {
    const words = parts.flatMap((part) =>
      this.reads.lookUp(['holding', part], () => spellingsHolding(this.index.send, part), []),
    );
    return ` ${[...new Set(words)].join(' ')} `;
  }

  targetsOf(urns: readonly string[], relationship: string): Map<string, string[]> {
    if (urns.length === 0) return new Map();
    return this.reads.lookUp(
      ['targets', urns, relationship],
      () => this.index.askReplica('targetsOf', { urns, relationship }),
      new Map<string, string[]>(),
    );
  }

  linksAmong(urns: readonly string[]): [string, string][] {
    return this.reads.require(['links', urns], () => this.index.askReplica('linksAmong', urns));
  }

  latestValues(entities: Hits, leaf: PointLeaf): Map<string, string> {
    const load = async (): Promise<Map<string, string>> => {
      const urns = await this.listUrns(entities);
      return urns.length > 0 ? this.index.askReplica('latestValues', { urns, leaf }) : new Map();
    };
    return this.reads.lookUp(['latest', entities, leaf], load, new Map<string, string>());
  }

  problemsOf(check: string, assets: Hits): string[] | undefined {
    const load = async (): Promise<string[] | undefined> => {
      const [first] = (await this.index.resultsOf(check, await this.index.queryOf(assets), 1)).values();
      return first && [...first.problems];
    };
    return this.reads.lookUp(['problems', check, assets], load, undefined);
  }

  populationOf(hits: Hits): Population {
    const size = this.count(hits);
    const spread = (places: TopicPlaces): Spread =>
      this.reads.measure(['spread', hits, places], () => spreadOf(this.index, hits, size, places), {
        count: 1,
        isCommon: false,
      });
    return {
      size,
      countOf: (places) => spread(places).count,
      best: (rankedBy, count) => {
        const topics =
          rankedBy === 'all' ? rankedBy : rankedBy.map(({ places, weight }) => ({ places, weight, ...spread(places) }));
        return this.reads.require(['best', hits, topics], () => bestOf(this.index, hits, topics, count));
      },
    };
  }

  private async countHits(hits: Hits, max?: number): Promise<number> {
    return this.index.count(await this.index.queryOf(hits), max);
  }

  private async listUrns(hits: Hits, max?: number): Promise<string[]> {
    return this.index.list(await this.index.queryOf(hits), 'names', ({ sort }) => String(sort[0]), max);
  }

  private async readCounted(
    hits: Hits,
    request: PageRequest,
    fields: readonly string[],
    max: number,
  ): Promise<Page & Tally> {
    const { index } = this;
    const query = await index.queryOf(hits);
    const { response, ...page } = await readPage(index, { ...hits, query }, request, countRequest(index, fields, max));
    return { ...page, ...(await tallyOf(index, query, fields, max, response)) };
  }
}
