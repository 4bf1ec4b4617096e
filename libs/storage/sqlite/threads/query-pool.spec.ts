import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { QueryPool, type QueryOptions } from './query-pool.js';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** A pool on a fake clock, whose queries say how long they take. */
function given() {
  const [started, ended] = [[] as string[], [] as string[]];
  const pool = new QueryPool(() => {
    let interrupt = () => {};
    return {
      run: ({ name, ms }: { name: string; ms: number }) =>
        new Promise((resolve, reject) => {
          started.push(name);
          setTimeout(resolve, ms);
          interrupt = () => reject(new Error('interrupted'));
        }),
      interrupt: () => interrupt(),
      warmUp: () => new Promise((resolve) => setTimeout(resolve, 50)),
    };
  });
  const ask = (name: string, ms: number, options?: QueryOptions) =>
    void pool.run({ name, ms }, options).then(
      () => ended.push(name),
      (error) => ended.push(`${name} ${error.code ?? error}`),
    );
  return { pool, ask, started, ended };
}

const pass = (ms: number) => jest.advanceTimersByTimeAsync(ms);

describe('the pool of readers', () => {
  it('answers light and middling queries before more heavy ones than it has readers, and those in the end', async () => {
    const { ask, ended } = given();
    for (const name of 'abcdef') ask(name, 10_000);
    await pass(2000);
    ask('middling', 300);
    ask('light', 5);
    await pass(100_000);
    expect(ended.slice(0, 2)).toEqual(['light', 'middling']);
    expect(ended.slice(2).sort()).toEqual([...'abcdef']);
  });

  it('does not make a light query wait for a second reader to start, and then leaves the first heavy one alone', async () => {
    const { ask, started, ended } = given();
    ask('heavy', 10_000);
    await pass(200);
    ask('light', 5);
    await pass(10);
    expect(ended).toEqual(['light']);
    for (let at = 0; at < 20; at++) {
      await pass(500);
      ask('light', 5);
    }
    expect(ended).toContain('heavy');
    expect(started.filter((name) => name === 'heavy')).toHaveLength(2);
  });

  it('does not try a whole flood of heavy queries before a later light one', async () => {
    const { ask, started, ended } = given();
    for (let at = 0; at < 200; at++) ask('heavy', 100_000);
    await pass(1500);
    ask('light', 5);
    await pass(500);
    expect(ended).toEqual(['light']);
    expect(started.length).toBeLessThan(50);
  });

  it('stops a running query at its signal, and never starts a waiting one', async () => {
    const { pool, ask, started, ended } = given();
    const caller = new AbortController();
    for (const name of 'ab') ask(name, 10_000, { signal: caller.signal });
    caller.abort('left');
    await pass(1);
    expect([started, ended, pool.load]).toEqual([['a'], ['a left', 'b left'], { running: 0, waiting: 0 }]);
  });

  it('tells a query that used up its time from one that got no turn', async () => {
    const { pool, ask, ended } = given();
    ask('slow', 10_000, { timeoutMs: 80 });
    ask('behind', 5, { timeoutMs: 40 });
    await pass(81);
    expect([ended, pool.load.running]).toEqual([['behind overloaded', 'slow tooLarge'], 0]);
  });

  it('refuses what does not fit its queue', async () => {
    const { ask, ended } = given();
    for (let at = 0; at < 258; at++) ask(`q${at}`, 1);
    await pass(1000);
    expect(ended).toHaveLength(258);
    expect(ended.filter((each) => each.includes(' '))).toEqual(['q257 overloaded']);
  });

  it('lets a swap of the file pass a heavy query, which then begins again', async () => {
    const { pool, ask, started, ended } = given();
    ask('heavy', 10_000);
    await pool.whileIdle(async () => void ended.push('swap'));
    await pass(10_000);
    expect([started, ended]).toEqual([
      ['heavy', 'heavy'],
      ['swap', 'heavy'],
    ]);
  });
});
