import { columnMatcher } from '#base/columns';
import { unlessFailure } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { AssetProfile, ImpactReply } from '#core/api';
import type { Client } from '../client.js';

type ColumnMatcher = ReturnType<typeof columnMatcher>;

/** What the gate asks of the catalog. Many breaks lead to the same assets, so each is asked for once. */
export class Lookups {
  /** What the assets and owners met so far are called. */
  readonly displayNames: Record<string, string> = {};
  private readonly assets = new Map<string, AssetProfile>();
  private readonly matchers = new Map<string, ColumnMatcher>();
  private readonly values = new Map<string, Record<string, JsonObject>>();
  private readonly wholeImpacts = new Map<string, ImpactReply>();

  constructor(readonly client: Client) {}

  /** One that does not exist has no `versions`. */
  async asset(urn: string): Promise<AssetProfile> {
    const asset =
      this.assets.get(urn) ?? (await this.client.call('GET /api/v1/assets/:urn', { urn, allowMissing: true }));
    for (const name of asset.names) this.assets.set(name, asset);
    return asset;
  }

  /** Finds a column of the asset by any spelling. */
  async columnsOf(urn: string): Promise<ColumnMatcher> {
    const matcher =
      this.matchers.get(urn) ?? columnMatcher((await this.asset(urn)).columns.map(({ fieldPath }) => fieldPath));
    this.matchers.set(urn, matcher);
    return matcher;
  }

  async aspects(urn: string): Promise<Record<string, JsonObject>> {
    const known = this.values.get(urn);
    if (known) return known;
    const entity = await unlessFailure('notFound', this.client.call('GET /api/v1/entities/:urn', { urn }));
    const values = Object.fromEntries(Object.entries(entity?.aspects ?? {}).map(([name, { value }]) => [name, value]));
    this.values.set(urn, values);
    return values;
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
