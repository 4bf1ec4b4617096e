import { Injectable } from '@nestjs/common';
import { LIMITS } from '#base/errors';
import type { Principal } from '#core/access';
import { originOf } from '#core/alerts';
import type { Input, Reply } from '#core/api';
import { Alarms, Alerts, Catalog, Graph, History, LiveModel, Search } from '#core/catalog';
import { searchSchema } from '#core/indexing';
import { ChosenAssets, withGroups } from './chosen-assets.js';
import { Tracer } from './tracer.js';

const MAX_DELETED = 100;

/** The coordinator finds the alarms, and this broker's index and graph say whose they are. */
@Injectable()
export class OwnerAlerts extends Alerts {
  constructor(
    private readonly alarms: Alarms,
    private readonly history: History,
    private readonly search: Search,
    private readonly graph: Graph,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async recent(principal: Principal, query: Input<'GET /api/v1/alerts'>): Promise<Reply<'GET /api/v1/alerts'>> {
    const { search, catalog } = this;
    const owner = catalog.locate(query.owner ?? principal.actor).urn;
    const ports = { search, catalog, principal, schema: searchSchema(this.liveModel.current.model) };
    const theirs = await ChosenAssets.of(ports, { owner }, { includeSoftDeleted: true });

    const recent = await this.alarms.recent(principal, { since: query.since, limit: LIMITS.recentAlarms });
    // An assertion that fails every hour is shown once, and walked from once.
    const failed = new Set<string>();
    const alarms = recent.changes
      .filter(({ urn, failedAssertion }) => !failedAssertion || (!failed.has(urn) && failed.add(urn)))
      .map((change) => ({ change, origin: originOf(change) }));
    const origins = alarms.map(({ origin }) => origin);
    const owned = new Set(await theirs.among([...new Set(origins.map(({ urn }) => urn))]));
    const deleted = alarms.filter(({ change }) => change.changeType === 'DELETE' && change.aspectName.endsWith('Key'));
    const owners = await withGroups(ports, owner);
    for (const { origin } of deleted.slice(0, MAX_DELETED))
      if ((await this.lastOwnersOf(origin.urn, principal)).some((each) => owners.includes(each))) owned.add(origin.urn);
    const below = await new Tracer(this.graph, principal).reached((await theirs.count()) > 0 ? origins : [], theirs);
    const found = alarms
      .map(({ change, origin }) => ({
        change,
        asset: origin.urn,
        owned: owned.has(origin.urn),
        reaches: below.get(origin)?.assets.map(({ urn }) => urn) ?? [],
      }))
      .filter((alert) => alert.owned || alert.reaches.length > 0);

    const alerts = found.slice(0, query.limit);
    const named = new Set(
      alerts.flatMap(({ change, asset, reaches }) => [change.urn, change.actor, asset, ...reaches]),
    );
    const summaries = await search.summaries([...named], principal);
    return {
      alerts,
      truncated:
        recent.truncated ||
        deleted.length > MAX_DELETED ||
        found.length > alerts.length ||
        [...below.values()].some((walk) => walk.truncated),
      displayNames: Object.fromEntries(summaries.map(({ urn, name }) => [urn, name])),
    };
  }

  /** The index has forgotten a deleted entity, so the log is asked. */
  private async lastOwnersOf(urn: string, principal: Principal): Promise<string[]> {
    if (!this.catalog.locate(urn).entity.aspects.has('ownership')) return [];
    const [last] = (await this.history.page(principal, { urn, aspect: 'ownership', limit: 1 })).changes;
    const value = last?.changeType === 'DELETE' ? last.previousValue : undefined;
    return ((value?.owners ?? []) as { owner: string }[]).map(({ owner }) => owner);
  }
}
