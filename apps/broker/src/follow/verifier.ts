import { Injectable } from '@nestjs/common';
import { oneAtATime } from '#base/async';
import { Failure, messageOf } from '#base/errors';
import type { Verdict } from '#core/api';
import { LogSource, type TrimHold } from '#core/catalog';
import { isCorruption, type ReplicaFile } from '#storage/sqlite';
import { SearchStore } from '../search/search-store.js';
import { Follower } from './follower.js';
import { ReplicaManager } from './replica-manager.js';

const CATCH_UP_TIMEOUT_MS = 60_000;

/** Compares the live replica, and OpenSearch if it is used, with a replica rebuilt from the log, while the live one goes on following. */
@Injectable()
export class Verifier {
  private readonly enqueue = oneAtATime();

  constructor(
    private readonly manager: ReplicaManager,
    private readonly follower: Follower,
    private readonly log: LogSource,
    private readonly search: SearchStore,
  ) {}

  verify(repair: boolean): Promise<Verdict> {
    return this.enqueue(async () => {
      const { sequence, problems, inSearch } = await this.compare();
      const verdict = { sequence, problems: [...problems, ...inSearch] };
      if (!repair) return verdict;
      // The replica first, since this broker may be the one that fills the new index.
      if (problems.length > 0) await this.manager.rebuild();
      if (inSearch.length > 0) await this.search.external?.rebuild();
      return { ...verdict, repaired: verdict.problems.length > 0 };
    });
  }

  private async compare(): Promise<Verdict & { inSearch: string[] }> {
    const rebuilt = await this.manager.replica.draft('verify', await this.log.model());
    const hold = await this.manager.holdTrims('verify');
    try {
      await this.manager.replay(rebuilt, hold);
      await this.awaitLive(rebuilt.state.cursor.sequence);
      const verdict = await this.manager.withoutSwap((live) => this.compareWith(live, rebuilt, hold));
      const inSearch = await this.search.external?.compare(rebuilt, () => this.manager.replay(rebuilt, hold));
      return { ...verdict, inSearch: inSearch ?? [] };
    } finally {
      await hold.release();
      await rebuilt.remove();
    }
  }

  private async compareWith(live: ReplicaFile, rebuilt: ReplicaFile, hold: TrimHold): Promise<Verdict> {
    let { sequence } = live.state.cursor;
    try {
      sequence = await rebuilt.pin(live.path);
      if (sequence > rebuilt.state.cursor.sequence) await this.manager.replay(rebuilt, hold, sequence);
      return { sequence, problems: await rebuilt.compare() };
    } catch (error) {
      if (!isCorruption(error)) throw error;
      return { sequence, problems: [`the replica's file is damaged: ${messageOf(error)}`] };
    } finally {
      await rebuilt.unpin();
    }
  }

  /** A rebuild that is running has already been found necessary, so what is worth verifying is its result. */
  private async awaitLive(sequence: number): Promise<void> {
    const { manager } = this;
    this.follower.announce(sequence);
    const isThere = (): boolean => !manager.rebuildingSince && (manager.position?.cursor.sequence ?? -1) >= sequence;
    if (await manager.progress.until(isThere, CATCH_UP_TIMEOUT_MS)) return;
    throw new Failure(
      'unavailable',
      `the replica has not reached sequence ${sequence}: verify it once it has caught up`,
    );
  }
}
