import { randomBytes } from 'node:crypto';
import type { Cursor } from '#core/events';
import { unavailable, type Connection, type SendOptions } from './connection.js';
import { DOCUMENT_FORMAT, INDEX_DEFINITION } from './mapping.js';

/** How far an index is, which is stored in it. */
export interface Progress {
  /** Searches see every change through this one. */
  readonly cursor: Cursor;
  /** Some documents may be of this later state. A restored log can lack it, though it has the cursor. */
  readonly begun?: Cursor;
  /** The sequence at which the filling began. The index has never held what was purged by then. */
  readonly builtAt: number;
  /** Whether some documents follow an earlier model's rules. */
  readonly outdated: boolean;
}

/** The documents of an index that are about the index. No query matches them. */
export interface Notes {
  readonly progress: Progress;
  /** As `StatusStore` keeps them, by entity type and aspect. */
  readonly rules: Readonly<Record<string, string>>;
  /** Present once someone has asked for a new index. */
  readonly repair: object;
}

export type LiveIndex = { readonly name: string } & Partial<Notes>;

export const QUICK: SendOptions = { timeoutMs: 5000 };
export const ONE_COPY_IF_POSSIBLE = { auto_expand_replicas: '0-1' };

/** `refused` has the names of a document that OpenSearch would not take, in the one that stands in for it. */
const OWN_FIELDS = { note: { type: 'object', enabled: false }, refused: { type: 'keyword', ignore_above: 8000 } };

interface Found {
  readonly _index: string;
  readonly _id: string;
  readonly _source?: { readonly note?: unknown };
  readonly error?: { readonly type: string };
}

/**
 * One catalog's indices. Searches go to the alias, which names one complete index. Writes go to a second alias of each index, the
 * fence, which a new writer replaces: so a late write fails, and never creates an index that was deleted.
 */
export class Indices {
  /** It holds the format, so that two versions of Cadastre can run side by side during an upgrade. */
  readonly alias: string;

  constructor(
    readonly connection: Connection,
    prefix: string,
    private readonly shards = 1,
  ) {
    this.alias = `${prefix}-v${DOCUMENT_FORMAT}`;
  }

  /** The index that searches use, with some of its notes as they are this instant. */
  async live(ids: readonly (keyof Notes)[], signal?: AbortSignal): Promise<LiveIndex | undefined> {
    const read = async (): Promise<Found[]> => {
      const { body } = await this.connection.send<{ docs: Found[] }>(
        (client) => client.mget({ index: this.alias, body: { ids: [...ids] } }),
        { ...QUICK, signal },
      );
      return body.docs;
    };
    let docs = await read();
    // A rebuild may have replaced the index in the middle of the read.
    if (docs.some(({ error }) => error)) docs = await read();
    const error = docs.find((found) => found.error)?.error;
    if (error?.type === 'index_not_found_exception') return undefined;
    if (error || !docs[0]) throw unavailable(`cannot read the index: ${error?.type}`);
    return { name: docs[0]._index, ...Object.fromEntries(docs.map((doc) => [doc._id, doc._source?.note])) };
  }

  /** The aliases of each index, by its name. */
  async list(signal: AbortSignal): Promise<Map<string, string[]>> {
    const { body } = await this.connection.send<Record<string, { aliases: object }>>(
      (client) => client.indices.getAlias({ index: `${this.alias}-*` }),
      { signal },
    );
    const own = Object.entries(body).filter(([name]) => /^-[\da-f]{12}$/.test(name.slice(this.alias.length)));
    return new Map(own.map(([name, { aliases }]) => [name, Object.keys(aliases)]));
  }

  /** An empty index that no search uses yet. Gives its name. */
  async create(signal: AbortSignal): Promise<string> {
    const index = `${this.alias}-${randomName()}`;
    const { settings, mappings } = INDEX_DEFINITION;
    const body: object = {
      // The writer refreshes before it moves the cursor. The interval is for an ingest that it cannot keep up with.
      settings: { ...settings, ...ONE_COPY_IF_POSSIBLE, number_of_shards: this.shards, refresh_interval: '30s' },
      mappings: { ...mappings, properties: { ...mappings.properties, ...OWN_FIELDS } },
      aliases: { [newFence(index)]: {} },
    };
    await this.connection.send((client) => client.indices.create({ index, body }), { signal });
    return index;
  }

  /**
   * Shuts out all earlier writes to an index, and gives the name to write to. If `confirmLease` passes between listing the fences and
   * replacing them, then a writer that has since been replaced finds them gone.
   */
  async fence(index: string, confirmLease: () => Promise<void>, signal: AbortSignal): Promise<string> {
    const aliases = (await this.list(signal)).get(index) ?? [];
    await confirmLease();
    const alias = newFence(index);
    const earlier = aliases.filter((name) => name.startsWith(`${index}.`));
    await this.changeAliases(
      [...earlier.map((name) => ({ remove: { index, alias: name, must_exist: true } })), { add: { index, alias } }],
      signal,
    );
    return alias;
  }

  /** Moves searches to the index, unless they no longer use `replaced`. Deleting that in the same step would fail some of them. */
  promote(index: string, replaced: string | undefined, signal: AbortSignal): Promise<void> {
    // An alias can have only one write index.
    const add = { add: { index, alias: this.alias, is_write_index: true } };
    const remove = { remove: { index: replaced, alias: this.alias, must_exist: true } };
    return this.changeAliases(replaced ? [remove, add] : [add], signal);
  }

  async drop(index: string, signal: AbortSignal): Promise<void> {
    await this.connection.send((client) => client.indices.delete({ index }), { signal, accept: [404] });
  }

  async refresh(index: string, signal: AbortSignal): Promise<void> {
    const { body } = await this.connection.send<{ _shards: { failed: number } }>(
      (client) => client.indices.refresh({ index }),
      { signal },
    );
    if (body._shards.failed > 0) throw unavailable(`could not refresh ${body._shards.failed} shards`);
  }

  /** Has the writer, whichever broker that is, replace the live index. */
  async requestRepair(): Promise<void> {
    await this.connection.send((client) =>
      client.index({ index: this.alias, id: 'repair', require_alias: true, body: { note: {} } }),
    );
  }

  private async changeAliases(actions: object[], signal: AbortSignal): Promise<void> {
    const { body } = await this.connection.send<{ acknowledged: boolean }>(
      (client) => client.indices.updateAliases({ body: { actions } }),
      { signal },
    );
    if (!body.acknowledged) throw unavailable('has not told all its nodes of a change of aliases');
  }
}

const randomName = (): string => randomBytes(6).toString('hex');
const newFence = (index: string): string => `${index}.writer-${randomName()}`;
