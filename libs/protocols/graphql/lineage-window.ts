import { memberOf } from '#base/json';
import { groupBy } from '#base/multimap';
import type { Lineage, LineageEdge, LineageNode, LineageQuery } from '#core/catalog';
import type { Unset } from './inputs.js';
import { DRAWN_BY_HAND, placeOfEdge, storedEdge } from './lineage-places.js';
import type { Reads } from './reads.js';

export type Window = Unset<{ startTimeMillis: number | bigint; endTimeMillis: number | bigint }>;

interface Bounds {
  readonly start: number;
  readonly end: number;
}

export function windowOf(input: Window & Unset<{ lineageFlags: Window }>): Bounds | undefined {
  const start = input.lineageFlags?.startTimeMillis ?? input.startTimeMillis;
  const end = input.lineageFlags?.endTimeMillis ?? input.endTimeMillis;
  return start == null && end == null ? undefined : { start: Number(start ?? 0), end: Number(end ?? Infinity) };
}

/** What the same walk reaches over only the edges that count in that time. */
export async function inWindow(
  { nodes, edges }: Lineage,
  { direction, depth = Infinity }: LineageQuery,
  bounds: Bounds,
  reads: Reads,
): Promise<Lineage> {
  const byUrn = new Map(nodes.map((node) => [node.urn, node]));
  const namesOf = (urn: string): readonly string[] => byUrn.get(urn)?.names ?? [urn];
  const counted = await Promise.all(edges.map((edge) => counts(edge, namesOf, bounds, reads)));
  const kept = edges.filter((_, at) => counted[at]);
  const onward = groupBy(kept, (edge) => edge[direction === 'upstream' ? 'downstream' : 'upstream']);

  const reached = new Map<string, LineageNode>(nodes.slice(0, 1).map((start) => [start.urn, start]));
  for (const { urn, distance } of reached.values()) {
    for (const edge of distance < depth ? (onward.get(urn) ?? []) : []) {
      const next = byUrn.get(edge[direction]);
      if (next && !reached.has(next.urn)) reached.set(next.urn, { ...next, distance: distance + 1, reachedFrom: urn });
    }
  }
  return { nodes: [...reached.values()], edges: kept, truncated: false };
}

/** As in DataHub: it was made or updated in that time, or has no time, or a person drew it. */
async function counts(
  { upstream, downstream }: LineageEdge,
  namesOf: (urn: string) => readonly string[],
  { start, end }: Bounds,
  reads: Reads,
): Promise<boolean> {
  const places = namesOf(upstream).flatMap((from) => namesOf(downstream).flatMap((to) => placeOfEdge(from, to) ?? []));
  const records = await Promise.all(
    places.map(async (place) => storedEdge(place, await reads.value({ urn: place.holder }, place.aspectName))),
  );
  if (records.some((record) => memberOf(record?.properties, 'source') === DRAWN_BY_HAND.source)) return true;
  const times = records
    .flatMap((record) => [record?.created, record?.lastModified, record?.auditStamp])
    .map((stamp) => Number(memberOf(stamp, 'time') ?? 0))
    .filter((time) => time > 0);
  return times.length === 0 || times.some((time) => time >= start && time <= end);
}
