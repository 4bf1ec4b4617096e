import { assetOf, entityTypeOf } from '#base/urn';
import { possibleGroups, type Cluster, type Merging } from '#core/search';
import { tableIdOf } from '#core/tables';

// Which names make one asset depends on which the caller may read. So every group that some caller may see has a document, and a
// query keeps those of which it may read all the members, and none of the names that would join them.

/** Up to this many names, every part of a cluster has a document: at most 63. */
export const MAX_LISTED_NAMES = 6;

export const MERGINGS = ['withoutRemoved', 'withRemoved'] as const satisfies Merging[];

/** What a read scope is tested on. */
export interface Readable {
  readonly urn: string;
  readonly type: string;
  /** A column's dataset, and otherwise the entity itself. */
  readonly subject: string;
  /** Of one of Druid's tables: see `tableTerm`. */
  readonly table?: string;
}

export interface Visibility {
  /** Where a caller who reads everything sees it: among `names`, and among the assets of each merging. */
  readonly views: readonly ('names' | Merging)[];
  /** Where some caller may see it as an asset. */
  readonly mergings: readonly Merging[];
  /** Where it has too many names for each of its parts to have a document. */
  readonly unlisted?: readonly Merging[];
  /** Its members, if it has several, and the other names that are linked to one, each with the mergings in which it would join. */
  readonly linked?: readonly (Readable & { readonly isMember: boolean; readonly joinsIn: readonly Merging[] })[];
}

export const ALONE: Visibility = { views: ['names', ...MERGINGS], mergings: MERGINGS };

export function readableOf(urn: string): Readable {
  const id = tableIdOf(urn);
  return { urn, type: entityTypeOf(urn), subject: assetOf(urn), ...(id && { table: tableTerm(id.schema, id.name) }) };
}

export function tableTerm(schema: string, name: string): string {
  return `${schema}\0${name}`;
}

/** Each with its primary name first. */
export function visibleGroups(cluster: Cluster): { urns: readonly string[]; visibility: Visibility }[] {
  const possible = [false, true].flatMap((withRemoved) => possibleGroups(cluster, withRemoved, MAX_LISTED_NAMES));
  const groups = new Map(possible.map(({ key, urns }) => [key, urns]));
  const liveCount = cluster.filter(({ removed }) => !removed).length;
  const counts = { withRemoved: cluster.length, withoutRemoved: liveCount };
  return [...groups].map(([key, urns]) => {
    const positions = new Set(key.split(',').map(Number));
    const members = [...positions].flatMap((at) => cluster[at] ?? []);
    const hasRemoved = members.some(({ removed }) => removed);
    const others = [...new Set(members.flatMap(({ links }) => links))]
      .flatMap((at) => (positions.has(at) ? [] : (cluster[at] ?? [])))
      .map(({ urn, removed }) => ({
        ...readableOf(urn),
        isMember: false,
        joinsIn: MERGINGS.filter((merging) => merging === 'withRemoved' || !(removed || hasRemoved)),
      }));
    const isName = urns.length === 1;
    // A soft-deleted name that takes no part is still found, alone, by a filter on `removed`.
    const mergings = MERGINGS.filter((merging) => merging === 'withRemoved' || isName || !hasRemoved);
    const whole = mergings.filter((merging) => !others.some(({ joinsIn }) => joinsIn.includes(merging)));
    const own = isName ? [] : urns.map((urn) => ({ ...readableOf(urn), isMember: true, joinsIn: [] }));
    const visibility: Visibility = {
      views: isName ? ['names', ...whole] : whole,
      mergings: mergings.filter((merging) => isName || whole.includes(merging) || counts[merging] <= MAX_LISTED_NAMES),
      unlisted: whole.filter((merging) => !isName && counts[merging] > MAX_LISTED_NAMES),
      linked: [...own, ...others],
    };
    return { urns, visibility };
  });
}
