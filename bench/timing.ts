import { cpus } from 'node:os';

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** The milliseconds of each call, made one after the other. */
export async function timeEach(count: number, call: (index: number) => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  for (let index = 0; index < count; index++) times.push((await secondsOf(() => call(index))) * 1000);
  return times;
}

export function percentile(samples: readonly number[], rank: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const value = sorted[Math.max(Math.ceil((sorted.length * rank) / 100) - 1, 0)];
  if (value === undefined) throw new Error('there are no samples');
  return value;
}

/** The busy time of the machine less this process's own: on a quiet machine, that of Cadastre and Postgres. */
export function serversCpuSeconds(): number {
  const busyMs = cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
  const { user, system } = process.cpuUsage();
  return busyMs / 1000 - (user + system) / 1_000_000;
}

export function forAMillion(amount: number, aspects: number): number {
  return (amount * 1_000_000) / aspects;
}
