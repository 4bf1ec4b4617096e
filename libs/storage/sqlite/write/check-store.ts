import type { Database } from 'better-sqlite3';
import type { CheckStore } from '#core/indexing';
import { possibleGroups, type Cluster } from '../search/index.js';

export function checkStore(db: Database): CheckStore {
  const clusterOf = db
    .prepare<[string], string>(
      'SELECT c.names FROM search_cluster_names n JOIN search_clusters c ON c.id = n.cluster WHERE n.urn = ?',
    )
    .pluck();
  const clear = db.prepare('DELETE FROM check_results WHERE urn = ?');
  const insert = db.prepare('INSERT INTO check_results VALUES (?, ?, ?, ?, ?, ?, ?)');
  return {
    viewsOf(urn) {
      const cluster = clusterOf.get(urn);
      return cluster ? possibleGroups(JSON.parse(cluster) as Cluster).map(({ urns }) => urns) : [[urn]];
    },
    clear: (urn) => clear.run(urn),
    put({ names, columnEntities, withColumns }, check, { outcome, problems }) {
      const [asset, columns] = [names.length > 1 ? JSON.stringify(names) : '', JSON.stringify(columnEntities)];
      insert.run(names[0], asset, check, Number(withColumns), outcome, JSON.stringify(problems), columns);
    },
  };
}
