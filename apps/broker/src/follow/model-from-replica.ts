import type { LiveModel } from '#catalog';
import { bindModel, type Replica, type ReplicaState } from '#replica';

/** Keeps a lone broker's model that of its replica, so that it has one with the coordinator down too. */
export function modelFromReplica(
  replica: Replica,
  liveModel: LiveModel,
  folders: readonly string[],
): (state: ReplicaState, replaced: boolean) => Promise<void> {
  return async ({ modelSequence, missingPlugins }, replaced) => {
    const { loaded } = liveModel;
    const same = loaded?.sequence === modelSequence && loaded.plugins.missing.length <= missingPlugins.length;
    if (replaced || !same) liveModel.set(await bindModel(await replica.model(), folders));
  };
}
