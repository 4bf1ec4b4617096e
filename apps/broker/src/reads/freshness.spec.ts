import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import type { Logger } from '#base/logger';
import type { LogSource } from '#core/catalog';
import type { Cursor } from '#core/events';
import type { Replica, ReplicaState } from '#storage/sqlite';
import type { Follower } from '../follow/follower.js';
import { ReplicaManager } from '../follow/replica-manager.js';
import { Freshness } from './freshness.js';

const cursor = (sequence: number): Cursor => ({ sequence, id: `id${sequence}` });

/** A replica at sequence 5, whose checks of the head the test answers one by one. */
function atFive() {
  const checks: { answer(head: Cursor): void; fail(error: Error): void }[] = [];
  const log = { head: () => new Promise<Cursor>((answer, fail) => checks.push({ answer, fail })) } as LogSource;
  const logger = { warn: () => undefined } as unknown as Logger;
  const manager = new ReplicaManager({} as Replica, { log, logger, stopping: new AbortController().signal });
  const moveTo = (sequence: number): void => {
    manager.state = { cursor: cursor(sequence), missingPlugins: [] } as unknown as ReplicaState;
    manager.progress.notify();
  };
  moveTo(5);
  const pull = jest.fn();
  return {
    freshness: new Freshness(manager, { pull, announce: pull } as unknown as Follower, log),
    checks,
    moveTo,
    pull,
    manager,
  };
}

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

describe('freshness', () => {
  it('gives reads that arrive during a check the next one, shared', async () => {
    const { freshness, checks } = atFive();
    const reads = [freshness.forKeyRead(), freshness.forKeyRead(), freshness.forKeyRead()];
    checks[0]?.answer(cursor(5));
    await jest.advanceTimersByTimeAsync(0);
    checks[1]?.answer(cursor(6));
    expect([await Promise.all(reads), checks.length]).toEqual([['replica', 'coordinator', 'coordinator'], 2]);
  });

  it('sends a key read on without asking for the head while pages are arriving, and asks again once they stop', async () => {
    const { freshness, checks, manager } = atFive();
    [manager.head, manager.pagedAt] = [9, performance.now()];
    expect([await freshness.forKeyRead(), checks.length]).toEqual(['coordinator', 0]);
    await jest.advanceTimersByTimeAsync(500);
    const read = freshness.forKeyRead();
    checks[0]?.fail(new Error('no answer'));
    expect(await read).toBe('unknown');
  });

  it('has an index query pull, and wait until the replica is there', async () => {
    const { freshness, checks, moveTo, pull } = atFive();
    const read = freshness.forIndexRead('native');
    checks[0]?.answer(cursor(8));
    await jest.advanceTimersByTimeAsync(1999);
    expect(pull).toHaveBeenCalled();
    moveTo(8);
    expect(await read).toBe(0);
  });

  it("counts what a native query missed after 2 s, and fails DataHub's after 20 s", async () => {
    const { freshness, checks } = atFive();
    const native = freshness.forIndexRead('native');
    checks[0]?.answer(cursor(8));
    await jest.advanceTimersByTimeAsync(2000);
    expect(await native).toBe(3);

    const failed = jest.fn();
    freshness.forIndexRead('datahub').catch(failed);
    checks[1]?.answer(cursor(8));
    await jest.advanceTimersByTimeAsync(19_999);
    expect(failed).not.toHaveBeenCalled();
    await jest.advanceTimersByTimeAsync(1);
    expect(failed).toHaveBeenCalledWith(
      expect.objectContaining({ code: 'unavailable', message: expect.stringContaining('3 changes behind') }),
    );
  });

  it('says unknown to every waiting read when the coordinator is down, and asks again for the next', async () => {
    const { freshness, checks } = atFive();
    const reads = [freshness.forKeyRead(), freshness.forIndexRead('datahub')];
    checks[0]?.fail(new Error('refused'));
    expect(await Promise.all(reads)).toEqual(['unknown', 'unknown']);
    const next = freshness.forKeyRead();
    checks[1]?.answer(cursor(5));
    expect(await next).toBe('replica');
  });

  it.each([cursor(4), { sequence: 5, id: 'foreign' }])(
    'stops trusting a replica whose cursor is not in a log with the head %j',
    async (head) => {
      const { freshness, checks, manager } = atFive();
      const read = freshness.forKeyRead();
      checks[0]?.answer(head);
      expect([await read, manager.position]).toEqual(['coordinator', undefined]);
    },
  );
});
