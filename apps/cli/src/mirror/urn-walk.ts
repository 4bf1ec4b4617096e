import type { RemoteCatalog } from './remote-catalog.js';

/** How far a list has been read. */
export interface ListPosition {
  readonly offset: number;
  /** The last URNs before it. */
  readonly passed: readonly string[];
}

export interface UrnBatch {
  readonly urns: readonly string[];
  readonly after: ListPosition;
  readonly total: number;
}

export interface WalkSizes {
  readonly page: number;
  readonly batch: number;
}

/** DataHub's database skips `start` rows for each page, so pages are few and long. */
const SIZES: WalkSizes = { page: 5000, batch: 100 };

/**
 * Gives each URN that exists from the start of the walk to its end. Pages go by offset, which a write to the catalog shifts,
 * and their order is the database's own. So they overlap, and the walk goes on after the last URN that it recognises.
 */
export async function* walkUrns(
  catalog: Pick<RemoteCatalog, 'urns'>,
  type: string,
  from: ListPosition = { offset: 0, passed: [] },
  sizes = SIZES,
): AsyncGenerator<UrnBatch> {
  for (let position = from; ;) {
    const { entities, total, start, next } = await pageAfter(catalog, type, position, sizes);
    for (let at = next; at < entities.length; at += sizes.batch) {
      const end = Math.min(at + sizes.batch, entities.length);
      position = { offset: start + end, passed: entities.slice(Math.max(end - sizes.batch, 0), end) };
      yield { urns: entities.slice(at, end), after: position, total };
    }
    if (entities.length === 0 || start + entities.length >= total) return;
    position = { offset: start + entities.length, passed: entities };
  }
}

async function pageAfter(
  catalog: Pick<RemoteCatalog, 'urns'>,
  type: string,
  { offset, passed }: ListPosition,
  { page, batch }: WalkSizes,
): Promise<{ entities: string[]; total: number; start: number; next: number }> {
  const known = new Set(passed);
  const read = async (start: number): ReturnType<typeof pageAfter> => {
    const { entities, total } = await catalog.urns(type, start, page);
    return { entities, total, start, next: entities.findLastIndex((urn) => known.has(urn)) + 1 };
  };
  const expected = await read(Math.max(offset - batch, 0));
  if (expected.next > 0 || offset === 0) return expected;
  for (let start = 0; start < expected.total; start += page - batch) {
    const found = await read(start);
    if (found.next > 0) return found;
  }
  return read(0);
}
