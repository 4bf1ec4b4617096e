import { unlessFailure } from '#base/errors';
import type { Principal } from '#core/access';
import type { ImpactReply, Origin } from '#core/api';
import type { Graph } from '#core/catalog';
import { reachOf, visibleImpact } from '../reads/impact.js';
import type { ChosenAssets } from './chosen-assets.js';

const QUIETLY = { limit: 100_000, displayNames: false };
/** Assets of walks in memory at once. A run that removes thousands of tables walks from each. */
const MAX_HELD = 100_000;
const MAX_REACHED = 100;

/** Finds which changes reach some assets from above, for one principal. Subscriptions share its walks. */
export class Tracer {
  private readonly walks = new Map<Origin, ImpactReply>();
  private held = 0;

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

  /** For each origin, the nearest of the chosen assets below it. */
  async reached(origins: readonly Origin[], chosen: ChosenAssets): Promise<Map<Origin, ImpactReply>> {
    const found = new Map<Origin, ImpactReply>();
    let [walks, size] = [new Map<Origin, ImpactReply>(), 0];
    for (const [at, origin] of origins.entries()) {
      const walk = await this.walkFrom(origin);
      walks.set(origin, walk);
      size += walk.assets.length;
      if (size < MAX_HELD && at < origins.length - 1) continue;
      const below = new Set([...walks.values()].flatMap(({ assets }) => assets.flatMap(({ names }) => names)));
      const names = new Set(await chosen.among([...below]));
      for (const [each, { assets, truncated }] of walks)
        found.set(each, {
          assets: assets.filter((asset) => asset.names.some((name) => names.has(name))).slice(0, MAX_REACHED),
          truncated,
        });
      [walks, size] = [new Map<Origin, ImpactReply>(), 0];
    }
    return found;
  }

  private async walkFrom(origin: Origin): Promise<ImpactReply> {
    const known = this.walks.get(origin);
    if (known) return known;
    const walk = await impactFrom(origin, this.graph, this.principal, QUIETLY);
    this.held += walk.assets.length;
    if (this.held < MAX_HELD) this.walks.set(origin, walk);
    return walk;
  }

  /** Every name that is upstream of a chosen asset, or nothing if a walk was cut short. */
  private async above(chosen: ChosenAssets): Promise<ReadonlySet<string> | undefined> {
    const names = new Set<string>();
    for (const urn of await chosen.all()) {
      if (names.has(urn)) continue;
      const { assets, truncated } = await visibleImpact(
        { urn, direction: 'upstream', ...QUIETLY },
        this.graph,
        this.principal,
      );
      if (truncated) return undefined;
      for (const asset of assets) for (const name of asset.names) names.add(name);
    }
    return names;
  }
}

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
