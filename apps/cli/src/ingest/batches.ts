import { textOf, type Entry } from './entries.js';

export interface BatchLimits {
  readonly proposals: number;
  readonly bytes: number;
  /** How long a started batch waits for a slow pipe. Without it, until it is full. */
  readonly lingerMs?: number;
}

/** Groups entries in order. An entry above the byte limit travels alone. */
export async function* batchesOf(entries: AsyncGenerator<Entry>, limits: BatchLimits): AsyncGenerator<Entry[]> {
  let batch: Entry[] = [];
  let bytes = 0;
  const take = (): Entry[] => {
    const full = batch;
    [batch, bytes] = [[], 0];
    return full;
  };
  for (;;) {
    const pending = entries.next();
    if (batch.length > 0 && limits.lingerMs !== undefined && (await timesOut(pending, limits.lingerMs))) yield take();
    const next = await pending;
    if (next.done) break;
    const size = 'error' in next.value ? 0 : Buffer.byteLength(textOf(next.value)) + 2;
    if (batch.length >= limits.proposals || (batch.length > 0 && bytes + size > limits.bytes)) yield take();
    batch.push(next.value);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

function timesOut(work: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, true);
    const settled = (): void => {
      clearTimeout(timer);
      resolve(false);
    };
    work.then(settled, settled);
  });
}
