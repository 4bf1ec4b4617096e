import type { AssetProfile, ImpactReply } from '#core/api';
import type { Client } from '../client.js';

/** What the gate asks of the catalog. Many breaks lead to the same assets, so each is asked for once. */
export class Lookups {
  /** What the assets and owners met so far are called. */
  readonly displayNames: Record<string, string> = {};
  private readonly assets = new Map<string, AssetProfile>();
  private readonly wholeImpacts = new Map<string, ImpactReply>();

  constructor(readonly client: Client) {}

  /** One that does not exist has no `versions`. */
  async asset(urn: string): Promise<AssetProfile> {
    const asset =
      this.assets.get(urn) ?? (await this.client.call('GET /api/v1/assets/:urn', { urn, allowMissing: true }));
    for (const name of asset.names) this.assets.set(name, asset);
    return asset;
  }

  readers(urn: string): Promise<ImpactReply> {
    return this.client.call('GET /api/v1/impact/:urn', { urn, depth: 1 });
  }

  async impact(urn: string, column?: string): Promise<ImpactReply> {
    const known = column === undefined ? this.wholeImpacts.get(urn) : undefined;
    if (known) return known;
    const impact = await this.client.call('GET /api/v1/impact/:urn', { urn, column, displayNames: true });
    Object.assign(this.displayNames, impact.displayNames);
    if (column === undefined) this.wholeImpacts.set(urn, impact);
    return impact;
  }
}
