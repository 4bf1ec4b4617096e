import type { LiveModel } from '#core/catalog';
import { bindModel } from '#core/indexing';
import type { Replica, ReplicaState } from '#storage/sqlite';

/** Keeps a lone broker's model that of its replica, so that it has one with the coordinator down too. */
export function modelFromReplica(
  replica: Replica,
  liveModel: LiveModel,
  folders: readonly string[],
): (state: ReplicaState, replaced: boolean) => Promise<void> {
  let shown: string | undefined;
  return async ({ modelSequence, codeStamp }, replaced) => {
    const wanted = `${modelSequence} ${codeStamp}`;
    if (replaced || wanted !== shown) liveModel.set(await bindModel(await replica.model(), folders));
    shown = wanted;
  };
}
