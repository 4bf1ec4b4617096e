import { Failure } from '#base/errors';
import { decodeFields, PLACE, type CheckResult, type Fields, type SearchSchema } from '#core/indexing';
import {
  filterTest,
  patternTest,
  valueKey,
  type Condition,
  type Facts,
  type Hits,
  type Match,
  type Merging,
} from '#core/search';
import { MAX_LISTED_NAMES } from '../views.js';
import { all, ALL, any, NONE, not, oneOf, type Query } from './dsl.js';
import { filterVerdict } from './filters.js';
import { anyMatch, matchQuery } from './matches.js';
import { patternVerdict, type Verdict } from './patterns.js';
import type { Hit, Send } from './requests.js';
import { unlistedQuery, viewQuery, type Access } from './scope.js';

export type AskReplica = <Name extends keyof Facts>(
  name: Name,
  query: Parameters<Facts[Name]>[0],
) => Promise<ReturnType<Facts[Name]>>;

/** Where a condition is needed: among the documents of `view`, only those of `context`. */
interface Setting {
  readonly view: Query;
  readonly context: Query;
}

/** How many documents one request lists, by what is read of each. */
const PAGE_SIZES = { names: 10_000, summary: 5000, fields: 500 } as const;
export type Part = keyof typeof PAGE_SIZES;

/** The results of a check are looked up for just the assets in question if these are few, and otherwise once for all. */
const FEW = 1000;

/** The index as one caller sees it, for one query. Every search of documents gets its query from `queryOf`, which applies the scope. */
export class ScopedIndex {
  private readonly views = new Map<Merging | undefined, Query>();
  private readonly known = new Map<string, Promise<unknown>>();

  constructor(
    readonly schema: SearchSchema,
    private readonly access: Access,
    readonly send: Send,
    readonly askReplica: AskReplica,
  ) {}

  async queryOf(hits: Hits): Promise<Query> {
    await this.requireListed(hits);
    const view = this.viewOf(hits.merged);
    const context = all(view, matchQuery(hits.match), ...hits.conditions.map((each) => plainQuery(each) ?? ALL));
    const rest = hits.conditions.filter((each) => !plainQuery(each));
    return all(context, ...(await Promise.all(rest.map((each) => this.conditionQuery(each, { view, context })))));
  }

  /** For use among the documents of `context`, which `queryOf` gave for the same merging. */
  async partOf({ match, conditions, merged }: Hits, context: Query): Promise<Query> {
    return this.setQuery({ match, conditions }, { view: this.viewOf(merged), context });
  }

  async count(query: Query, max?: number): Promise<number> {
    if (query === NONE) return 0;
    const { hits } = await this.send({ query, size: 0, track_total_hits: max ?? true });
    return Math.min(hits.total.value, max ?? Infinity);
  }

  /** In the order of their URNs, which is each hit's sort value. */
  async *pages(query: Query, part: Part, max = Infinity): AsyncGenerator<Hit[]> {
    for (let after: Hit['sort'] | undefined, left = max; query !== NONE && left > 0;) {
      const size = Math.min(left, PAGE_SIZES[part]);
      const { hits } = await this.send({ query, size, sort: ['urn'], search_after: after, _source: [part] });
      yield hits.hits;
      after = hits.hits.at(-1)?.sort;
      left = hits.hits.length < size ? 0 : left - size;
    }
  }

  async list<Item>(query: Query, part: Part, read: (hit: Hit) => Item, max?: number): Promise<Item[]> {
    const items: Item[] = [];
    for await (const page of this.pages(query, part, max)) for (const hit of page) items.push(read(hit));
    return items;
  }

  /** By document id. */
  async resultsOf(check: string, query: Query, max?: number): Promise<Map<string, CheckResult | undefined>> {
    const results = new Map<string, CheckResult | undefined>();
    for await (const page of this.pages(query, 'names', max)) {
      const found = await this.askReplica('checkResults', { check, assets: page.map(({ _source }) => _source.names) });
      page.forEach(({ _id }, at) => results.set(_id, found[at] ?? undefined));
    }
    return results;
  }

  private viewOf(merged: Merging | undefined): Query {
    const view = this.views.get(merged) ?? viewQuery(this.access, merged);
    this.views.set(merged, view);
    return view;
  }

  /** Fails if one of the hits might be a part of an asset that has no document. Only names that the caller may read decide that. */
  private async requireListed({ match, conditions, merged }: Hits): Promise<void> {
    if (!merged || !this.access.scope) return;
    const assets = await this.once(['unlisted', merged], () =>
      this.list(unlistedQuery(this.access, merged), 'names', ({ _source }) => _source.names),
    );
    const asked = conditions.flatMap((each) =>
      each.kind === 'urn' || each.kind === 'anyName' ? [new Set(each.urns)] : [],
    );
    const concerned = assets.filter((names) => asked.every((urns) => names.some((name) => urns.has(name))));
    if (concerned.length === 0) return;
    const names = all(this.viewOf(undefined), oneOf('urn', concerned.flat()));
    if (!(await this.mayHold(match, names))) return;
    const [urn] = await this.list(names, 'names', ({ sort }) => sort[0], 1);
    throw new Failure(
      'tooLarge',
      `you may read only some names of the asset of ${urn}, which has more than ${MAX_LISTED_NAMES}, and search on OpenSearch cannot merge those: search without merging, or ask for access to all its names`,
    );
  }

  /** Whether some of these names together could have the match. */
  private async mayHold(match: Match, names: Query): Promise<boolean> {
    const isSingle = (part: Match): boolean => typeof part === 'string' || 'terms' in part;
    if (typeof match === 'string' || 'terms' in match || (match.kind === 'any' && match.parts.every(isSingle)))
      return (await this.count(all(names, matchQuery(match)), 1)) > 0;
    if (match.kind === 'without') return this.mayHold(match.kept, names);
    const held = await Promise.all(match.parts.map((part) => this.mayHold(part, names)));
    return match.kind === 'all' ? held.every(Boolean) : held.some(Boolean);
  }

  private async setQuery({ match, conditions }: Hits, { view, context }: Setting): Promise<Query> {
    const matched = matchQuery(match);
    const setting = { view, context: all(context, matched) };
    return all(matched, ...(await Promise.all(conditions.map((each) => this.conditionQuery(each, setting)))));
  }

  private async conditionQuery(condition: Condition, setting: Setting): Promise<Query> {
    switch (condition.kind) {
      case 'filter':
        return this.decide(filterVerdict(condition.groups), filterTest(condition.groups), condition, setting);
      case 'pattern':
        return this.decide(
          patternVerdict(this.schema, condition.pattern),
          patternTest(this.schema, condition.pattern),
          condition,
          setting,
        );
      case 'outcome':
        return this.withOutcome(condition, setting);
      case 'inAny':
        return any(await Promise.all(condition.sets.map((set) => this.setQuery(set, setting))));
      case 'notIn':
        return not(await this.setQuery(condition.set, setting));
      default:
        return plainQuery(condition) ?? NONE;
    }
  }

  /** Reads the documents of which the index cannot tell, and tests them as SQLite's scan would. */
  private decide(
    { passing, doubtful }: Verdict,
    test: (fields: Fields) => boolean,
    condition: Condition,
    { context }: Setting,
  ): Promise<Query> {
    if (doubtful === NONE) return Promise.resolve(passing);
    return this.once([condition, context], async () => {
      const [passed, failed] = [[] as string[], [] as string[]];
      for await (const page of this.pages(all(context, doubtful), 'fields'))
        for (const { _id, _source } of page) (test(decodeFields(_source.fields)) ? passed : failed).push(_id);
      return any([all(passing, failed.length > FEW ? not(doubtful) : not(withIds(failed))), withIds(passed)]);
    });
  }

  /** Most assets pass, so those that do not are the shorter list. */
  private async withOutcome(
    { check, outcomes }: Extract<Condition, { kind: 'outcome' }>,
    { view, context }: Setting,
  ): Promise<Query> {
    const among = (await this.count(context, FEW + 1)) > FEW ? view : context;
    const results = await this.once([check, among], () => this.resultsOf(check, among));
    const isWanted = (result?: CheckResult): boolean =>
      outcomes.some((outcome) => outcome === (result?.outcome ?? 'errored'));
    const idsOf = (wanted: boolean): Query =>
      withIds([...results].filter(([, result]) => isWanted(result) === wanted).map(([id]) => id));
    return outcomes.includes('passed') ? not(idsOf(false)) : idsOf(true);
  }

  private once<Value>(key: unknown, load: () => Promise<Value>): Promise<Value> {
    const text = JSON.stringify(key);
    if (!this.known.has(text)) this.known.set(text, load());
    return this.known.get(text) as Promise<Value>;
  }
}

/** Of a condition that the index answers by itself. */
function plainQuery(condition: Condition): Query | undefined {
  switch (condition.kind) {
    case 'removed':
      return oneOf('removed', [condition.is]);
    case 'urn':
      return oneOf('urn', condition.urns);
    case 'anyName':
      return oneOf('names', condition.urns);
    case 'notOfType':
      return not(oneOf('type', condition.types));
    case 'anyMatch':
      return anyMatch(condition.matches);
    case 'shownAt':
      return oneOf(
        'places',
        condition.places.map((place) => valueKey(PLACE, place)),
      );
    case 'found':
      throw new Error('this store does not list what it has found');
    default:
      return undefined;
  }
}

function withIds(values: readonly string[]): Query {
  return values.length > 0 ? { ids: { values } } : NONE;
}
