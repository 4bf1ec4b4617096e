import { LIMITS } from '#base/errors';
import type { JsonObject } from '#base/json';
import { groupBy } from '#base/multimap';
import type { Principal } from '#core/access';
import { isAtOrBefore, type AssetAssertion, type AssetProfile, type Moment, type TableProfile } from '#core/api';
import { HAS_VERDICT, type Catalog, type Graph, type PointQuery } from '#core/catalog';
import { knownCount } from '#core/profile';

interface Reads {
  readonly catalog: Catalog;
  readonly graph: Graph;
  readonly principal: Principal;
  readonly asOf?: Moment;
}

interface StoredRun {
  readonly timestampMillis: number;
  readonly result?: { readonly type?: string };
}

interface StoredProfile extends Pick<TableProfile, 'rowCount' | 'columnCount' | 'sizeInBytes'> {
  readonly timestampMillis: number;
  readonly fieldProfiles?: readonly JsonObject[];
}

const URGENCY = new Map<string | undefined, number>([
  ['FAILURE', 2],
  ['ERROR', 1],
]);

/** The assertions that check any of the names, each with its last verdict. */
export async function assertionsOf(
  names: readonly string[],
  reads: Reads,
): Promise<Pick<AssetProfile, 'assertions' | 'assertionsTruncated'>> {
  const { catalog, graph, principal, asOf } = reads;
  const query = { direction: 'incoming', names: ['Asserts'], start: 0, count: LIMITS.assertionsPerName } as const;
  const pages = [];
  for (const urn of names) pages.push(await graph.relationships({ ...query, urn }, principal));
  const edges = groupBy(
    pages.flatMap((page) => page.edges),
    ({ source }) => source,
  );
  const stored = await catalog.aspects(principal, [...edges.keys()], ['assertionKey', 'assertionInfo']);
  const aspects = new Map(stored.map((aspect) => [`${aspect.aspectName} ${aspect.urn}`, aspect]));

  const assertions: AssetAssertion[] = [];
  for (const [urn, own] of edges) {
    const key = aspects.get(`assertionKey ${urn}`);
    if (asOf && key && !isAtOrBefore(key, asOf)) continue;
    const description = aspects.get(`assertionInfo ${urn}`)?.value.description;
    const run = await latestPoint<StoredRun>({ urn, aspectName: 'assertionRunEvent', filter: HAS_VERDICT }, reads);
    assertions.push({
      urn,
      description: typeof description === 'string' ? description : undefined,
      names: own.map(({ target }) => target),
      result: run?.result?.type === undefined ? undefined : { type: run.result.type, time: run.timestampMillis },
    });
  }
  const urgencyOf = ({ result }: AssetAssertion): number => URGENCY.get(result?.type) ?? 0;
  return {
    assertions: assertions.sort((a, b) => urgencyOf(b) - urgencyOf(a)),
    assertionsTruncated: pages.some((page) => page.total > page.edges.length),
  };
}

/** The latest profile of the whole table that any of the names has. */
export async function latestProfileOf(names: readonly string[], reads: Reads): Promise<TableProfile | undefined> {
  const aspectName = 'datasetProfile';
  let latest: TableProfile | undefined;
  for (const urn of names) {
    const point = await latestPoint<StoredProfile>({ urn, aspectName, scope: 'table', start: latest?.time }, reads);
    if (!point || point.timestampMillis === latest?.time) continue;
    latest = {
      time: point.timestampMillis,
      rowCount: knownCount(point.rowCount),
      columnCount: knownCount(point.columnCount),
      sizeInBytes: knownCount(point.sizeInBytes),
      fieldProfiles: point.fieldProfiles ?? [],
      from: [{ urn, aspect: aspectName }],
    };
  }
  return latest;
}

async function latestPoint<Point>(query: PointQuery, { catalog, principal, asOf }: Reads): Promise<Point | undefined> {
  if (!catalog.locate(query.urn).entity.aspects.has(query.aspectName)) return undefined;
  const [point] = await catalog.points(principal, { ...query, loggedThrough: asOf, limit: 1 });
  return point?.value as Point | undefined;
}
