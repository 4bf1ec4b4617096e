import { Failure } from '#base/errors';
import type { Catalog, Checks } from '#core/catalog';
import type { Settings } from '#server/settings';
import type { ReplicaManager } from '../follow/replica-manager.js';
import type { SearchStore } from '../search/search-store.js';
import { queryOf } from './replica-reads.js';

export function replicaChecks(
  manager: ReplicaManager,
  { queryTimeout }: Settings,
  catalog: Catalog,
  store: SearchStore,
): Checks {
  const [checksOf, summaries] = [store.queryOf('assetChecks'), queryOf(manager, 'summaries', queryTimeout)];
  return {
    scorecard: store.queryOf('scorecard'),
    async assetChecks(name, principal) {
      const { urn } = await catalog.locateFor(principal, 'READ', name);
      const checks = await checksOf(urn, principal);
      if (checks.length === 0 && (await summaries([urn], principal)).length === 0)
        throw new Failure('notFound', `${urn} does not exist`);
      return checks;
    },
  };
}
