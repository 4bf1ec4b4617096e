import { requireOperation } from '#core/access';
import type { PushReceiver, ReplicaStatus } from '#core/catalog';
import type { Follower } from './follower.js';
import type { ReplicaKeeper } from './replica-manager.js';
import type { Verifier } from './verifier.js';

export function replicaStatus(keeper: ReplicaKeeper, verifier: Verifier): ReplicaStatus {
  return {
    status(principal) {
      requireOperation(principal, 'verify');
      const { state, head, rebuildingSince } = keeper;
      return {
        sequence: state?.cursor.sequence ?? 0,
        head,
        trimmedThrough: state?.trimmedThrough ?? 0,
        rebuilding: rebuildingSince !== undefined,
        pluginFailures: state?.pluginFailures ?? [],
      };
    },
    async verify(principal, repair) {
      requireOperation(principal, 'verify');
      return verifier.verify(repair);
    },
  };
}

export function pushReceiver(keeper: ReplicaKeeper, follower: Follower): PushReceiver {
  return {
    async receive(principal, readPage) {
      requireOperation(principal, 'push');
      await follower.push(readPage());
      return keeper.state?.cursor ?? { sequence: 0, id: '' };
    },
  };
}
