import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import { isAtOrBefore, type AssetProfile, type Moment } from '#core/api';
import { Catalog, Graph, Past, Profiles, Search, type ProfileQuery, type ReadAspect } from '#core/catalog';
import { COLUMN_ASPECTS, entitiesOf, schemaOf, statementsOf, versionsOf } from '#core/profile';
import { assertionsOf, latestProfileOf } from './asset-health.js';

/** The index gives an asset's names and assertions. Every value comes through `Catalog` or `Past`, which check permission. */
@Injectable()
export class AssetProfiles extends Profiles {
  constructor(
    private readonly catalog: Catalog,
    private readonly graph: Graph,
    private readonly search: Search,
    private readonly past: Past,
  ) {
    super();
  }

  async profile({ asOf, merge, allowMissing, ...query }: ProfileQuery, principal: Principal): Promise<AssetProfile> {
    const { urn } = await this.catalog.locateFor(principal, 'READ', query.urn);
    const [names = [urn]] = merge ? await this.search.assetNames({ urns: [urn], asOf }, principal) : [];
    const aspects = await this.aspectsOf(names, asOf, principal);
    if (aspects.length === 0 && !allowMissing)
      throw new Failure('notFound', `${urn} ${asOf ? 'did not exist then' : 'does not exist'}`);

    const stored = entitiesOf(aspects);
    const entities = names.flatMap((name) => stored.get(name) ?? []);
    const reads = { catalog: this.catalog, graph: this.graph, principal, asOf };
    const [columnAspects, assertions, profile] = await Promise.all([
      this.columnAspectsOf(names, asOf, principal),
      assertionsOf(names, reads),
      latestProfileOf(names, reads),
    ]);
    return {
      urn: names[0] ?? urn,
      names,
      ...statementsOf(entities),
      ...schemaOf(entities, [...entitiesOf(columnAspects).values()]),
      ...assertions,
      profile,
      versions: versionsOf([...aspects, ...columnAspects]),
    };
  }

  private async aspectsOf(urns: string[], asOf: Moment | undefined, principal: Principal): Promise<ReadAspect[]> {
    if (!asOf) return this.catalog.aspects(principal, urns);
    const found: ReadAspect[] = [];
    for (const urn of urns) found.push(...(await this.past.entityAsOf(principal, urn, asOf)));
    return found;
  }

  private async columnAspectsOf(
    names: string[],
    asOf: Moment | undefined,
    principal: Principal,
  ): Promise<ReadAspect[]> {
    const under = (aspectName: string): Promise<ReadAspect[]>[] =>
      names.map((name) => this.catalog.aspectsUnder(principal, `urn:li:schemaField:(${name},`, aspectName));
    if (!asOf) return (await Promise.all(COLUMN_ASPECTS.flatMap(under))).flat();
    const keys = (await Promise.all(under('schemaFieldKey'))).flat();
    const urns = keys.filter((key) => isAtOrBefore(key, asOf)).map(({ urn }) => urn);
    return this.aspectsOf(urns, asOf, principal);
  }
}
