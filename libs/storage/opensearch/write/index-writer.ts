import { Failure } from '#base/errors';
import { documentId } from '../document.js';
import type { Indices, LiveIndex, Notes, Progress } from '../indices.js';
import { scroll } from '../scroll.js';
import { writeAll, type BulkTarget } from './bulk.js';
import { placeAfter, tombstone, type Outbox, type OutboxPage, type OutboxPlace } from './outbox.js';

/** What the writers of one term of the lease share. */
export interface WriterContext {
  readonly indices: Indices;
  readonly outbox: Outbox;
  /** Throws unless the lease is still held. */
  readonly confirmLease: () => Promise<void>;
  /** Whether the replica awaits a rebuild of its own, after which its documents may differ. */
  readonly isStale: () => boolean;
  readonly onWritten: (documents: number) => void;
  readonly signal: AbortSignal;
}

/** Stands for two sets of rules, and equals neither. */
const MIXED = 'mixed';

/**
 * Brings one index up to one replica. Each document is written whole, with the replica's sequence as its version, and the cursor
 * after they can all be found. So whatever fails, the same step can be taken again.
 */
export class IndexWriter {
  /** As stored. Absent until a new index has been filled. */
  progress?: Progress;
  /** 0 until the first page of a new index is read. */
  builtAt: number;
  private rules: Notes['rules'];
  private place: OutboxPlace;
  private fence?: string;
  private needsRefresh = false;
  private readAhead?: Promise<OutboxPage>;

  constructor(
    private readonly context: WriterContext,
    readonly index: LiveIndex,
  ) {
    this.progress = index.progress;
    this.rules = index.rules ?? {};
    this.builtAt = index.progress?.builtAt ?? 0;
    this.place = placeAfter(index.progress?.cursor.sequence ?? 0);
  }

  /** Writes one page, and gives it. Throws a `conflict` failure if this replica cannot continue the index. */
  async step(): Promise<OutboxPage> {
    const { indices, outbox, confirmLease, isStale, signal } = this.context;
    try {
      if (this.fence === undefined) {
        this.fence = await indices.fence(this.index.name, confirmLease, signal);
        this.needsRefresh = true;
      }
      const page = await (this.readAhead ?? outbox.changedDocuments(this.place));
      this.readAhead = page.isLast ? undefined : outbox.changedDocuments(page.through);
      this.readAhead?.catch(() => undefined);
      const target = { connection: indices.connection, alias: this.fence, version: page.cursor.sequence, signal };
      this.builtAt ||= page.cursor.sequence;
      if (page.status.completeAfter > (this.progress?.cursor.sequence ?? this.builtAt))
        throw new Failure('conflict', 'a purge has erased changes that were still to be written');
      await this.writeBegun(target, page);
      await this.writeRules(target, page.status.rules);
      await this.writeDocuments(target, page);
      if (page.isLast) {
        const outdated = isStale() || this.hasMixedRules;
        await this.writeProgress(target, { cursor: page.cursor, builtAt: this.builtAt, outdated });
      }
      this.place = page.through;
      return page;
    } catch (error) {
      // A request that was given up may still arrive, which a new fence shuts out.
      this.fence = this.readAhead = undefined;
      throw error;
    }
  }

  /** Whether it has anything to do for a replica at this sequence. */
  isBehind(sequence: number): boolean {
    return this.fence === undefined || (this.progress?.cursor.sequence ?? -1) < sequence;
  }

  get hasMixedRules(): boolean {
    return Object.values(this.rules).includes(MIXED);
  }

  /** An index that has no cursor yet is never continued, so it needs none of this. */
  private async writeBegun(target: BulkTarget, { cursor, documents, gone }: OutboxPage): Promise<void> {
    if (!this.progress || documents.length + gone.length === 0) return;
    if (cursor.sequence <= (this.progress.begun ?? this.progress.cursor).sequence) return;
    const progress = { ...this.progress, begun: cursor };
    await writeNote(target, 'progress', progress);
    this.progress = progress;
  }

  private async writeRules(target: BulkTarget, current: Notes['rules']): Promise<void> {
    const changed = Object.entries(current).filter(([kind, hash]) => ![hash, MIXED].includes(this.rules[kind] ?? ''));
    if (changed.length === 0) return;
    const merged = changed.map(([kind, hash]) => [kind, kind in this.rules ? MIXED : hash] as const);
    const rules = { ...this.rules, ...Object.fromEntries(merged) };
    await writeNote(target, 'rules', rules);
    this.rules = rules;
  }

  private async writeDocuments(target: BulkTarget, page: OutboxPage): Promise<void> {
    const { documents, gone, linked, through } = page;
    // What has not changed since the filling began has no earlier documents here.
    const earlier =
      through[0] <= this.builtAt ? [] : [...gone.map((urn) => documentId([urn])), ...(await this.idsOf(linked))];
    const current = new Set(documents.map(({ id }) => id));
    const deletions = [...new Set(earlier)].filter((id) => !current.has(id)).map(tombstone);
    this.needsRefresh ||= documents.length + deletions.length > 0;
    await writeAll(target, [...documents, ...deletions]);
    this.context.onWritten(documents.length + deletions.length);
  }

  /** Only the index knows which assets it holds: another broker, whose commits ended elsewhere, may have written them. */
  private async idsOf(names: readonly string[]): Promise<string[]> {
    if (names.length === 0) return [];
    const { indices, signal } = this.context;
    await this.refresh();
    const query = { bool: { should: [{ terms: { names } }, { terms: { refused: names } }] } };
    const ids: string[] = [];
    for await (const hits of scroll(indices.connection, this.index.name, { query, _source: false }, signal))
      ids.push(...hits.map(({ _id }) => _id));
    return ids;
  }

  private async writeProgress(target: BulkTarget, progress: Progress): Promise<void> {
    await this.refresh();
    await writeNote(target, 'progress', progress);
    this.progress = progress;
  }

  private async refresh(): Promise<void> {
    if (this.needsRefresh) await this.context.indices.refresh(this.index.name, this.context.signal);
    this.needsRefresh = false;
  }
}

async function writeNote<Id extends keyof Notes>(target: BulkTarget, id: Id, note: Notes[Id]): Promise<void> {
  const { connection, alias, version, signal } = target;
  await connection.send(
    (client) =>
      client.index({ index: alias, id, require_alias: true, version, version_type: 'external_gte', body: { note } }),
    { signal },
  );
}
