import { unavailable, type Connection } from './connection.js';

export interface Hit<Source> {
  readonly _id: string;
  readonly _source: Source;
  readonly _version?: number;
}

interface ScrollPage<Source> {
  readonly _scroll_id?: string;
  readonly _shards: { readonly total: number; readonly successful: number };
  readonly hits: { readonly hits: Hit<Source>[] };
}

const PAGE = 2000;
const KEEP = '2m';

/** Every match of a search, as the index was at its last refresh, a page at a time. */
export async function* scroll<Source>(
  connection: Connection,
  index: string,
  search: object,
  signal: AbortSignal,
): AsyncGenerator<Hit<Source>[]> {
  const body: object = { ...search, size: PAGE, sort: ['_doc'] };
  const first = connection.send<ScrollPage<Source>>((client) => client.search({ index, scroll: KEEP, body }), {
    signal,
  });
  let page = (await first).body;
  try {
    for (;;) {
      if (page._shards.successful < page._shards.total) throw unavailable('could not search every shard');
      yield page.hits.hits;
      if (page.hits.hits.length < PAGE) return;
      const next = { scroll: KEEP, scroll_id: page._scroll_id ?? '' };
      page = (await connection.send<ScrollPage<Source>>((client) => client.scroll({ body: next }), { signal })).body;
    }
  } finally {
    const cleared = { scroll_id: page._scroll_id };
    // It also ends by itself.
    await connection.send((client) => client.clearScroll({ body: cleared }), { signal }).catch(() => undefined);
  }
}
