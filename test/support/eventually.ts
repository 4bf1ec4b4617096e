import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `check` until it stops throwing, and gives its result. Past the limit, its last error fails the test. */
export async function eventually<T>(check: () => T | Promise<T>, limitMs = 90_000): Promise<T> {
  const deadline = Date.now() + limitMs;
  for (let pause = 20; ; pause = Math.min(pause * 2, 250)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}
