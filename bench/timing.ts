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
