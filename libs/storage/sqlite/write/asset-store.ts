import type { Database } from 'better-sqlite3';
import { entityTypeOf } from '#base/urn';
import type { AssetStore } from '#core/indexing';
import { linksOfAsset, mayBeLinked, nodeOf, standingOf, type LinkedName, type Name } from '../read/asset-names.js';
import { NOW, registerReadScopes, type View } from '../read/visibility.js';
import { clusterStore, storedGroups, type Cluster } from '../search/index.js';

const WHOLE_VIEW: View = { scope: null, at: NOW, withRemoved: 1 };
/** Each name repeats the list, so its space grows with the square of this. */
const MAX_LISTED_NAMES = 8;

export interface AssetChanges {
  /** A link to or from the name began or ended. */
  noteLink(urn: string): void;
  noteDocument(urn: string, terms?: string): void;
}

/** What was noted before an aborted commit is only worked out once more, to the same result. */
export function assetStore(db: Database): AssetStore & AssetChanges {
  registerReadScopes(db);
  const clusters = clusterStore(db);
  const isLinked = db.prepare(`SELECT 1 FROM nodes n WHERE n.urn = ? AND ${mayBeLinked('n', String(WHOLE_VIEW.at))}`);
  const forgetNames = db.prepare('DELETE FROM current_names WHERE node = (SELECT id FROM nodes WHERE urn = ?)');
  const putNames = db.prepare('INSERT INTO current_names VALUES (?, ?)');
  const changed = new Set<string>();

  function add(links: ReadonlyMap<Name, readonly LinkedName[]>): void {
    const cluster = clusterOf(db, links);
    clusters.add(cluster);
    const ids = new Map([...links.keys()].map(({ id, urn }) => [urn, id]));
    for (const { urns } of storedGroups(cluster)) {
      const names = JSON.stringify(urns.length > MAX_LISTED_NAMES ? [] : urns.map((urn) => [ids.get(urn), urn]));
      for (const urn of urns) putNames.run(ids.get(urn), names);
    }
  }

  return {
    noteLink: (urn) => changed.add(urn),
    noteDocument(urn, terms) {
      if (entityTypeOf(urn) !== 'dataset' || !isLinked.get(urn)) return;
      changed.add(urn);
      if (terms !== undefined) clusters.keepTerms(urn, terms);
    },
    flush(writeAgain) {
      const done = new Set<string>();
      // A Set's iterator also yields what is added on the way.
      for (const urn of changed) {
        if (done.has(urn)) continue;
        const node = nodeOf(db, urn);
        const links = node ? linksOfAsset(db, node, WHOLE_VIEW) : new Map<Name, LinkedName[]>();
        for (const name of links.keys()) {
          done.add(name.urn);
          for (const former of clusters.dissolve(name.urn)) {
            forgetNames.run(former);
            changed.add(former);
          }
          if (links.size > 1 && clusters.lacksTerms(name.urn)) writeAgain(name.urn);
        }
        if (links.size > 1) add(links);
      }
      const names = [...changed, ...done];
      changed.clear();
      return names;
    },
  };
}

function clusterOf(db: Database, links: ReadonlyMap<Name, readonly LinkedName[]>): Cluster {
  const sorted = [...links].sort(([a], [b]) => (a.urn < b.urn ? -1 : 1));
  const positions = new Map(sorted.map(([{ id }], position) => [id, position]));
  const positionsOf = (names: readonly Name[]): number[] =>
    [...new Set(names.flatMap(({ id }) => positions.get(id) ?? []))].sort((a, b) => a - b);
  return sorted.map(([name, others]) => ({
    ...standingOf(db, name, WHOLE_VIEW),
    links: positionsOf(others),
    claimsOver: positionsOf(others.filter(({ claims }) => claims)),
  }));
}
