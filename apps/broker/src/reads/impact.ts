import { unlessFailure } from '#base/errors';
import { appendTo } from '#base/multimap';
import type { Principal } from '#core/access';
import type { Impact, ImpactReply, LoggedChange } from '#core/api';
import type { Graph, ImpactQuery } from '#core/catalog';

type Break = Impact['breaking'][number];

const MAX_ASSETS = 1000;

/** For each entity that the changes would break, what that reaches now and who owns it. */
export async function impactOf(
  changes: readonly LoggedChange[],
  graph: Graph,
  principal: Principal,
): Promise<Impact[]> {
  const impacts: Impact[] = [];
  for (const [urn, breaking] of breaksByEntity(changes)) {
    const { assets, ...rest } = await reachOf(urn, breaking, graph, principal);
    impacts.push({ urn, breaking, downstream: assets, ...rest });
  }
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

/** What the caller may not read reaches nothing. */
export async function visibleImpact(query: ImpactQuery, graph: Graph, principal: Principal): Promise<ImpactReply> {
  return (await unlessFailure('forbidden', graph.impact(query, principal))) ?? { assets: [], truncated: false };
}

/** The broken columns are followed together, so that what lies below several is read once. A removal reaches everything. */
export async function reachOf(
  urn: string,
  breaking: readonly Break[],
  graph: Graph,
  principal: Principal,
  options?: Pick<ImpactQuery, 'asOf' | 'limit' | 'displayNames'>,
): Promise<ImpactReply> {
  const query = { urn, direction: 'downstream', limit: MAX_ASSETS, displayNames: true, ...options } as const;
  const columns = breaking.flatMap(({ column }) => column ?? []);
  if (columns.length === 0) return visibleImpact(query, graph, principal);
  const byColumn = await visibleImpact({ ...query, columns }, graph, principal);
  if (columns.length === breaking.length) return byColumn;
  const whole = await visibleImpact(query, graph, principal);
  const columnsOf = new Map(byColumn.assets.map((asset) => [asset.urn, asset.columns]));
  return { ...whole, assets: whole.assets.map((asset) => ({ ...asset, columns: columnsOf.get(asset.urn) ?? [] })) };
}
