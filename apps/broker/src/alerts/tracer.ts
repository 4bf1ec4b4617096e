import { unlessFailure } from '#base/errors';
import type { Principal } from '#core/access';
import type { ImpactReply, Origin } from '#core/api';
import type { Graph } from '#core/catalog';
import { reachOf } from '../reads/impact.js';
import type { ChosenAssets } from './chosen-assets.js';

const MAX_ASSETS = 100_000;

/** Finds which changes reach some assets from above, for one principal. It walks from each changed asset at most once. */
export class Tracer {
  private readonly walks = new Map<Origin, ImpactReply>();

  constructor(
    private readonly graph: Graph,
    private readonly principal: Principal,
  ) {}

  /** Those that reach any of the chosen. A walk that was cut short counts as reaching them. */
  async reaching(origins: readonly Origin[], chosen: ChosenAssets): Promise<Set<Origin>> {
    const plain = origins.filter(({ asOf }) => asOf === undefined);
    const above = plain.length > 0 && (await chosen.count()) < plain.length ? await this.above(chosen) : undefined;
    const found = new Set(above && plain.filter(({ urn }) => above.has(urn)));
    const walked = above ? origins.filter(({ asOf }) => asOf !== undefined) : origins;
    for (const [origin, { assets, truncated }] of await this.reached(walked, chosen))
      if (truncated || assets.length > 0) found.add(origin);
    return found;
  }

  /** For each origin, the chosen assets below it. */
  async reached(origins: readonly Origin[], chosen: ChosenAssets): Promise<Map<Origin, ImpactReply>> {
    const walks = new Map<Origin, ImpactReply>();
    for (const origin of origins) {
      const walk = this.walks.get(origin) ?? (await impactFrom(origin, this.graph, this.principal, QUIETLY));
      for (const map of [this.walks, walks]) map.set(origin, walk);
    }
    const below = new Set([...walks.values()].flatMap(({ assets }) => assets.flatMap(({ names }) => names)));
    const names = new Set(await chosen.among([...below]));
    for (const [origin, { assets, truncated }] of walks)
      walks.set(origin, { assets: assets.filter((asset) => asset.names.some((name) => names.has(name))), truncated });
    return walks;
  }

  /** Every name that is upstream of a chosen asset, or nothing if a walk was cut short. */
  private async above(chosen: ChosenAssets): Promise<ReadonlySet<string> | undefined> {
    const names = new Set<string>();
    for (const urn of await chosen.all()) {
      if (names.has(urn) || !this.principal.can('READ', urn)) continue;
      const { assets, truncated } = await this.graph.impact({ urn, direction: 'upstream', ...QUIETLY }, this.principal);
      if (truncated) return undefined;
      for (const asset of assets) for (const name of asset.names) names.add(name);
    }
    return names;
  }
}

const QUIETLY = { limit: MAX_ASSETS, displayNames: false };

/** As of the origin's moment, or as of now if a trim has taken that. */
export async function impactFrom(
  { urn, asOf, breaking }: Origin,
  graph: Graph,
  principal: Principal,
  options?: typeof QUIETLY,
): Promise<ImpactReply> {
  const walk = (sequence?: number): Promise<ImpactReply> =>
    reachOf(urn, breaking, graph, principal, { ...options, asOf: sequence === undefined ? undefined : { sequence } });
  return (await unlessFailure('gone', walk(asOf))) ?? walk();
}
