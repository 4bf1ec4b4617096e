import { Injectable } from '@nestjs/common';
import { Failure, isFailure } from '#base/errors';
import { readerOf, requireOperation, type Principal, type ReadScope } from '#core/access';
import { isRemoval } from '#core/alerts';
import type { Body, Choice, Impact, Reply } from '#core/api';
import { Catalog, Graph, LiveModel, Reach, Search } from '#core/catalog';
import { searchSchema } from '#core/indexing';
import { Freshness } from '../reads/freshness.js';
import { ChosenAssets } from './chosen-assets.js';
import { impactFrom, Tracer } from './tracer.js';

type Answer = Reply<'POST /sync/reach'>['answers'][number];

@Injectable()
export class ReplicaReach extends Reach {
  constructor(
    private readonly search: Search,
    private readonly graph: Graph,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
    private readonly freshness: Freshness,
  ) {
    super();
  }

  async match(caller: Principal, request: Body<'POST /sync/reach'>): Promise<Reply<'POST /sync/reach'>> {
    const { changed, origins, questions } = request;
    const principal = await this.admit(caller, request.scope);
    const { search, catalog } = this;
    const ports = { search, catalog, principal, schema: searchSchema(this.liveModel.current.model) };
    const tracer = new Tracer(this.graph, principal);
    const choices = new Map<string, { assets: ChosenAssets; chosen: readonly string[] }>();
    const removed = origins.filter(isRemoval).map(({ urn }) => urn);
    /** A search no longer finds what has just been soft-deleted, and the coordinator may never have seen it match. */
    const chosenOf = async (choice: Choice, assets: ChosenAssets): Promise<string[]> => {
      if (!changed) return [...(await assets.all())];
      const live = await assets.among(changed);
      if (removed.length === 0) return live;
      const withDeleted = await ChosenAssets.of(ports, choice, { includeSoftDeleted: true });
      return [...new Set([...live, ...(await withDeleted.among(removed))])];
    };
    const answers: Answer[] = [];
    for (const { choice, origins: places } of questions) {
      try {
        const known = choices.get(JSON.stringify(choice));
        const assets = known?.assets ?? (await ChosenAssets.of(ports, choice));
        const chosen = known?.chosen ?? (await chosenOf(choice, assets));
        choices.set(JSON.stringify(choice), { assets, chosen });
        const found = await tracer.reaching(
          places.flatMap((at) => origins[at] ?? []),
          assets,
        );
        answers.push({ chosen, reaching: places.filter((at) => origins[at] && found.has(origins[at])) });
      } catch (error) {
        if (!isFailure(error, 'invalid') && !isFailure(error, 'tooLarge')) throw error;
        answers.push({ chosen: [], reaching: [], error: error.message });
      }
    }
    return { answers };
  }

  async impact(caller: Principal, request: Body<'POST /sync/impact'>): Promise<Reply<'POST /sync/impact'>> {
    const principal = await this.admit(caller, request.scope);
    const impact: Impact[] = [];
    for (const origin of request.origins) {
      const { assets, ...rest } = await impactFrom(origin, this.graph, principal);
      impact.push({ urn: origin.urn, breaking: origin.breaking, downstream: assets, ...rest });
    }
    const summaries = await this.search.summaries(request.named, principal);
    return { impact, displayNames: Object.fromEntries(summaries.map(({ urn, name }) => [urn, name])) };
  }

  /** The grant `sync` shows every stored value, so its holder may ask within any scope. */
  private async admit(caller: Principal, scope: ReadScope): Promise<Principal> {
    requireOperation(caller, 'sync');
    if ((await this.freshness.forIndexRead('datahub')) !== 0)
      throw new Failure('unavailable', 'the broker cannot reach the coordinator, so its index may be out of date');
    return readerOf(scope);
  }
}
