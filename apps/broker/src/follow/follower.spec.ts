import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import fc from 'fast-check';
import { Failure } from '#base/errors';
import type { PageRequest } from '#core/catalog';
import type { Change, Page } from '#core/events';
import { EarlyChanges } from './early-changes.js';
import { Follower, type Followed, type Way } from './follower.js';

const change = (sequence: number, rest: Partial<Change> = {}): Change =>
  ({
    sequence,
    id: `id${sequence}`,
    previousId: sequence > 1 ? `id${sequence - 1}` : '',
    endsRequest: true,
    urn: 'urn',
    value: '{}',
    systemMetadata: '{}',
    ...rest,
  }) as Change;
const upTo = (head: number): Change[] => Array.from({ length: head }, (_, at) => change(at + 1));

/** A follower that is fed by offers, between a log and a replica that only note what they are given. */
async function following(early?: EarlyChanges) {
  const log = {
    changes: [] as Change[],
    down: false,
    requests: 0,
    async page({ after }: PageRequest): Promise<Page> {
      this.requests++;
      if (this.down) throw new Failure('unavailable', 'down');
      if ((this.changes[after.sequence - 1]?.id ?? '') !== after.id) throw new Failure('conflict', 'not of this log');
      const head = this.changes.length;
      return {
        after: after.sequence,
        through: head,
        head,
        trimmedThrough: 0,
        changes: this.changes.slice(after.sequence),
      };
    },
  };
  let applied: (Change & { way: Way })[] = [];
  let diverged = false;
  const replica: Followed = {
    get position() {
      const cursor = { sequence: applied.length, id: applied.at(-1)?.id ?? '' };
      return diverged ? undefined : { cursor, replayHorizon: 0, trimmedThrough: 0 };
    },
    async apply(page, way) {
      const fresh = page.changes.filter(({ sequence }) => sequence > applied.length);
      if (fresh[0] && fresh[0].previousId !== (applied.at(-1)?.id ?? ''))
        throw new Failure('conflict', 'does not follow');
      applied.push(...fresh.map((it) => ({ ...it, way })));
    },
    markDiverged: () => void (diverged = true),
    async rebuild() {
      [applied, diverged] = [log.changes.map((it) => ({ ...it, way: 'rebuild' })), false];
    },
  };
  const follower = new Follower(replica, log, { polls: false, onOutage: () => undefined, early });
  follower.start();
  await jest.advanceTimersByTimeAsync(0);
  return { follower, log, applied: () => applied.map(({ sequence, way }) => `${sequence} ${way}`) };
}

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

describe('the follower', () => {
  it('applies each offered change once and in order, with the coordinator down', async () => {
    const arrivals = fc.shuffledSubarray([...upTo(12), ...upTo(12)], { minLength: 24 });
    await fc.assert(
      fc.asyncProperty(arrivals, async (changes) => {
        const { follower, log, applied } = await following();
        log.down = true;
        await Promise.all(changes.map((it) => follower.offer([it])));
        expect(applied()).toEqual(upTo(12).map(({ sequence }) => `${sequence} kafka`));
        await follower.stop();
      }),
      { seed: 20260103, numRuns: 30 },
    );
  });

  it('never stops inside a request', async () => {
    const { follower, applied } = await following();
    await follower.offer([change(1), change(2, { endsRequest: false })]);
    expect(applied()).toEqual(['1 kafka']);
    await follower.offer([change(3)]);
    expect(applied()).toEqual(['1 kafka', '2 kafka', '3 kafka']);
  });

  it('pulls when a gap is 250 ms old, and not before', async () => {
    const { follower, log, applied } = await following();
    log.changes = upTo(2);
    await follower.offer([change(2)]);
    await jest.advanceTimersByTimeAsync(249);
    expect(applied()).toEqual([]);
    await jest.advanceTimersByTimeAsync(1);
    expect(applied()).toEqual(['1 pull', '2 pull']);
  });

  it('pulls at once when its buffer is full, or a change is announced', async () => {
    const { follower, log, applied } = await following(new EarlyChanges({ changes: 1, characters: 99 }));
    log.changes = upTo(3);
    await follower.offer(log.changes.slice(1));
    await jest.advanceTimersByTimeAsync(0);
    expect(applied()).toHaveLength(3);
    log.changes = upTo(4);
    follower.announce(4);
    await jest.advanceTimersByTimeAsync(0);
    expect(applied().at(-1)).toBe('4 pull');
  });

  it('keeps trying to fill a gap until the coordinator is back', async () => {
    const { follower, log, applied } = await following();
    Object.assign(log, { changes: upTo(2), down: true });
    await follower.offer([change(2)]);
    await jest.advanceTimersByTimeAsync(5000);
    expect(follower.outage).toBe('down');
    log.down = false;
    await jest.advanceTimersByTimeAsync(2100);
    expect([applied(), follower.outage]).toEqual([['1 pull', '2 pull'], undefined]);
  });

  it("drops another log's changes, without a rebuild and without asking for ever", async () => {
    const { follower, log, applied } = await following();
    log.changes = upTo(2);
    await follower.offer([change(1), change(9)]);
    await follower.offer([change(2, { previousId: 'foreign' })]);
    await jest.advanceTimersByTimeAsync(10_000);
    expect([applied(), log.requests]).toEqual([['1 kafka', '2 pull'], 2]);
  });

  it('rebuilds when the coordinator does not know its cursor', async () => {
    const { follower, log, applied } = await following();
    await follower.offer(upTo(2));
    log.changes = [change(1, { id: 'restored' })];
    await follower.push({ after: 1, through: 1, head: 1, trimmedThrough: 0, changes: [] });
    await jest.advanceTimersByTimeAsync(0);
    expect(applied()).toEqual(['1 rebuild']);
  });

  it('finds a last change that never arrived', async () => {
    const { log, applied } = await following();
    log.changes = upTo(1);
    await jest.advanceTimersByTimeAsync(30_000);
    expect(applied()).toEqual(['1 pull']);
  });
});
