import { isJsonObject } from '#base/json';
import { appendTo } from '#base/multimap';
import { partsOf } from '#base/urn';
import type { Principal } from '#core/access';
import type { Impact, LoggedChange } from '#core/api';
import type { Catalog, Graph, Lineage } from '#core/catalog';
import { columnUrn, parentOf } from '#core/indexing';

type Break = Impact['breaking'][number];

interface Readers {
  readonly graph: Graph;
  readonly catalog: Catalog;
  readonly principal: Principal;
}

const MAX_NODES = 1000;
/** Below all of an entity's broken columns together. */
const MAX_COLUMNS = 100_000;

/** For each entity that the changes would break, what lies downstream of it now and who owns that. */
export async function impactOf(changes: readonly LoggedChange[], readers: Readers): Promise<Impact[]> {
  const impacts: Impact[] = [];
  for (const [urn, breaking] of breaksByEntity(changes)) impacts.push(await impactOn(urn, breaking, readers));
  return impacts;
}

function breaksByEntity(changes: readonly LoggedChange[]): Map<string, Break[]> {
  const breaks = new Map<string, Break[]>();
  for (const { urn, diff = [] } of changes) {
    for (const { breaking: kind, column, description } of diff) {
      if (kind) appendTo(breaks, urn, { kind, column, description });
    }
  }
  return breaks;
}

async function impactOn(urn: string, breaking: readonly Break[], readers: Readers): Promise<Impact> {
  const columns = new Set(breaking.flatMap(({ column }) => spellingsOf(column).map((path) => columnUrn(urn, path))));
  const walks = [
    ...(await walkDown([urn], MAX_NODES, readers)),
    ...(await walkDown([...columns], columns.size + Math.min(columns.size * MAX_NODES, MAX_COLUMNS), readers)),
  ];
  const assets = assetsIn(walks, urn);
  const owners = await ownersOf([...assets.keys()], readers);
  const downstream = [...assets]
    .map(([asset, { distance, columns }]) => ({
      urn: asset,
      distance,
      owners: owners.get(asset) ?? [],
      columns: [...columns],
    }))
    .sort((a, b) => a.distance - b.distance);
  return { urn, breaking, downstream, truncated: walks.some(({ truncated }) => truncated) };
}

/** One walk from all the starts that the caller may read, if there are any, so that what lies below several is read once. */
async function walkDown(starts: readonly string[], limit: number, { graph, principal }: Readers): Promise<Lineage[]> {
  const [urn, ...alsoFrom] = starts.filter((start) => principal.can('READ', start));
  if (urn === undefined) return [];
  return [await graph.lineage({ urn, alsoFrom, direction: 'downstream', limit, nodesOnly: true }, principal)];
}

/** Schemas may write a path as `[version=2.0].[type=string].email`, where lineage mostly writes `email`. */
function spellingsOf(column: string | undefined): string[] {
  return column === undefined ? [] : [column, column.replace(/\[[^\]]*\]\./g, '')];
}

/** A column counts as the asset that has it. The first walk to reach an asset gives its distance. */
function assetsIn(walks: readonly Lineage[], start: string): Map<string, { distance: number; columns: Set<string> }> {
  const assets = new Map<string, { distance: number; columns: Set<string> }>();
  for (const { urn, distance } of walks.flatMap(({ nodes }) => nodes)) {
    const parent = parentOf(urn);
    const asset = parent ?? urn;
    if (asset === start) continue;
    const found = assets.get(asset) ?? { distance, columns: new Set() };
    if (parent) found.columns.add(partsOf(urn)[1] ?? '');
    assets.set(asset, found);
  }
  return assets;
}

async function ownersOf(urns: readonly string[], { catalog, principal }: Readers): Promise<Map<string, string[]>> {
  const ownerships = await catalog.aspects(principal, urns, ['ownership']);
  return new Map(
    ownerships.map(({ urn, value }) => {
      const owners = [value.owners].flat().map((entry) => (isJsonObject(entry) ? entry.owner : undefined));
      return [urn, [...new Set(owners.filter((owner) => typeof owner === 'string'))]];
    }),
  );
}
