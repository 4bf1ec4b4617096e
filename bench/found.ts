import { setTimeout as sleep } from 'node:timers/promises';
import { markOf, mcpOf, urnOf } from './catalog.js';
import { until, type Running } from './rig.js';
import { percentile } from './timing.js';
import type { Figures } from './writes.js';

export interface Found {
  readonly total: number;
  readonly results: readonly { urn: string }[];
}

const WRITES_A_SECOND = 500;
const PROBE_EVERY = 10;
const SECONDS = 10;
/** Not counted: both processes are still compiling the code for small commits. */
const WARM_UP_SECONDS = 10;

/** Writes go out on a fixed schedule, whatever the answers do. Every tenth is searched for as soon as it is acknowledged. */
export async function timeToFound(coordinator: Running, broker: Running): Promise<Figures> {
  const times: number[] = [];
  async function write(index: number): Promise<void> {
    const [started, word] = [performance.now(), `x${markOf(index)}`];
    const aspect = {
      urn: urnOf(index),
      aspectName: 'editableDatasetProperties',
      value: JSON.stringify({ description: word }),
    };
    await coordinator.call('/api/v1/proposals', JSON.stringify([mcpOf(aspect)]));
    if (index % PROBE_EVERY !== 0) return;
    await until(
      'a write is found',
      async () => (await broker.call<Found>(`/api/v1/search?q="${word}"`)).results[0]?.urn === aspect.urn,
      10_000,
    );
    if (index >= WRITES_A_SECOND * WARM_UP_SECONDS) times.push(performance.now() - started);
  }

  const [started, writes] = [performance.now(), [] as Promise<void>[]];
  while (writes.length < WRITES_A_SECOND * (WARM_UP_SECONDS + SECONDS)) {
    await sleep(1);
    while (writes.length < ((performance.now() - started) * WRITES_A_SECOND) / 1000) writes.push(write(writes.length));
  }
  await Promise.all(writes);
  return { foundP50Ms: percentile(times, 50), foundP99Ms: percentile(times, 99) };
}
