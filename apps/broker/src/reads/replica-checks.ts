import { Failure } from '#base/errors';
import type { Catalog, Checks } from '#core/catalog';
import type { Settings } from '#server/settings';
import type { ReplicaManager } from '../follow/replica-manager.js';
import { queryOf } from './replica-reads.js';

export function replicaChecks(manager: ReplicaManager, { queryTimeout }: Settings, catalog: Catalog): Checks {
  const [checksOf, summaries] = [
    queryOf(manager, 'assetChecks', queryTimeout),
    queryOf(manager, 'summaries', queryTimeout),
  ];
  return {
    scorecard: queryOf(manager, 'scorecard', queryTimeout),
    async assetChecks(name, principal) {
      const { urn } = await catalog.locateFor(principal, 'READ', name);
      const checks = await checksOf(urn, principal);
      if (checks.length === 0 && (await summaries([urn], principal)).length === 0)
        throw new Failure('notFound', `${urn} does not exist`);
      return checks;
    },
  };
}
