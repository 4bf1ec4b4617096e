import { primaryFirst, type Standing } from '#core/indexing';

/**
 * Names that links connect, soft-deleted ones included, in URN order. They are one asset for a caller who sees them all, and may
 * be several for others.
 */
export type Cluster = readonly ClusterName[];

export interface ClusterName extends Omit<Standing, 'claims'> {
  /** The positions of the names that it is linked to. */
  readonly links: readonly number[];
  /** Of those, the ones over which it claims to be primary. */
  readonly claimsOver: readonly number[];
}

/** The names of one asset. */
export interface Group {
  /** Tells it from the cluster's other groups. A name alone has its position. */
  readonly key: string;
  /** The primary name first. */
  readonly urns: readonly string[];
}

/** The assets that a cluster is when only some of its names take part. */
export function groupsOf(cluster: Cluster, takesPart: (name: ClusterName) => boolean): Group[] {
  const waiting = new Map([...cluster.entries()].filter(([, name]) => takesPart(name)));
  const groups: Group[] = [];
  for (const [start, first] of waiting) {
    const members = new Map([[start, first]]);
    for (const [position, { links }] of members) {
      waiting.delete(position);
      for (const link of links) {
        const linked = waiting.get(link);
        if (linked) members.set(link, linked);
      }
    }
    const names = [...members.values()].map((name) => ({
      ...name,
      claims: name.claimsOver.some((position) => members.has(position)),
    }));
    groups.push({
      key: [...members.keys()].sort((a, b) => a - b).join(),
      urns: primaryFirst(names).map(({ urn }) => urn),
    });
  }
  return groups;
}

/** The assets of several names that most callers see, and whose documents are therefore stored. */
export function storedGroups(cluster: Cluster): Group[] {
  return groupsOf(cluster, ({ removed }) => !removed).filter(({ urns }) => urns.length > 1);
}

/** Past this many names, the parts of a cluster are too many to list. */
const MAX_LISTED_NAMES = 5;

/**
 * Each name alone, and the assets that callers may see: of a large cluster, only those of a caller who reads it all. Soft-deleted
 * names take no part unless `withRemoved` is set.
 */
export function possibleGroups(cluster: Cluster, withRemoved = false, maxNames = MAX_LISTED_NAMES): Group[] {
  const names = cluster.filter(({ removed }) => withRemoved || !removed);
  const masks = Array.from({ length: names.length > maxNames ? 0 : 2 ** names.length }, (_, mask) => mask);
  const groups = [
    ...cluster.map(({ urn }, position) => ({ key: String(position), urns: [urn] })),
    ...groupsOf(cluster, ({ removed }) => withRemoved || !removed),
    ...masks.flatMap((mask) =>
      groupsOf(cluster, (name) => names.some((each, at) => each === name && (mask >> at) & 1)),
    ),
  ];
  return [...new Map(groups.map((group) => [group.key, group])).values()];
}
