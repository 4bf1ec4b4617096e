/** Splits items, in order, into batches of at most `maxSize` and `maxItems`. An item that is larger is a batch of its own. */
export function* batchesBySize<T>(
  items: Iterable<T>,
  sizeOf: (item: T) => number,
  maxSize: number,
  maxItems = Infinity,
): Generator<T[]> {
  let [batch, total] = [[] as T[], 0];
  for (const item of items) {
    const size = sizeOf(item);
    if (batch.length >= maxItems || (batch.length > 0 && total + size > maxSize)) {
      yield batch;
      [batch, total] = [[], 0];
    }
    batch.push(item);
    total += size;
  }
  if (batch.length > 0) yield batch;
}
