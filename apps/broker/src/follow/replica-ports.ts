import { requireOperation } from '#core/access';
import type { PushReceiver, ReplicaStatus } from '#core/catalog';
import type { Freshness } from '../reads/freshness.js';
import type { Follower } from './follower.js';
import type { ReplicaManager } from './replica-manager.js';
import type { Verifier } from './verifier.js';

export function replicaStatus(manager: ReplicaManager, verifier: Verifier, freshness: Freshness): ReplicaStatus {
  return {
    status(principal) {
      requireOperation(principal, 'verify');
      const { state, head, headFailure, rebuildingSince } = manager;
      return {
        sequence: state?.cursor.sequence ?? 0,
        head: headFailure === undefined ? head : undefined,
        trimmedThrough: state?.trimmedThrough ?? 0,
        rebuilding: rebuildingSince !== undefined,
        pluginFailures: state?.pluginFailures ?? [],
      };
    },
    async verify(principal, repair) {
      requireOperation(principal, 'verify');
      return verifier.verify(repair);
    },
    async catchUp() {
      await freshness.forIndexRead('datahub');
    },
  };
}

export function pushReceiver(manager: ReplicaManager, follower: Follower): PushReceiver {
  return {
    async receive(principal, readPage) {
      requireOperation(principal, 'push');
      await follower.push(readPage());
      return manager.state?.cursor ?? { sequence: 0, id: '' };
    },
  };
}
