import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { Failure, messageOf } from '#base/errors';
import type { ReadScope } from '#core/access';
import type { LoggedModel } from '#core/catalog';
import { lockFolder, type FolderLock } from '#storage/folder-lock';
import type { IndexReader } from './read/index-reader.js';
import { keyReader, type KeyReader } from './read/key-reader.js';
import { removeDatabase, ReplicaFile, type FileOptions } from './replica-file.js';
import { openForReading } from './schema.js';
import { readModel } from './state.js';
import { QueryPool, type QueryOptions } from './threads/query-pool.js';
import { ReaderThread, type IndexQuery } from './threads/reader-thread.js';

/** What one may build beside the live file, one of each at a time. */
const DRAFTS = ['rebuild', 'verify'] as const;

/**
 * A broker's folder: the live file, its readers, and the swap that puts a rebuilt file in its place. Indexing and broad queries
 * have threads of their own, so neither blocks the caller's. The caller orders writes and swaps; reads may come at any time.
 */
export class Replica {
  /** Absent until a file has been built, and after a damaged one is discarded. */
  live?: ReplicaFile;
  private readonly path: string;
  private readonly queries = new QueryPool<IndexQuery, ReaderThread>(
    () => new ReaderThread(() => ({ path: this.livePath(), modelFolders: this.options.modelFolders })),
  );
  private direct?: { db: Database; keys: KeyReader };
  private swapping?: Promise<void>;

  private constructor(
    private readonly folder: string,
    private readonly options: FileOptions,
    private readonly lock: FolderLock,
  ) {
    this.path = join(folder, 'replica.sqlite');
  }

  /** Takes the folder for this process alone. A stored file that cannot be used is removed, and `onDiscard` is told why. */
  static async open(folder: string, options: FileOptions, onDiscard: (why: string) => void): Promise<Replica> {
    const replica = new Replica(folder, options, lockFolder(folder));
    for (const draft of DRAFTS) removeDatabase(replica.pathOf(draft));
    try {
      if (existsSync(replica.path)) replica.live = await ReplicaFile.open(replica.path, options);
    } catch (error) {
      onDiscard(messageOf(error));
      removeDatabase(replica.path);
    }
    return replica;
  }

  /** An empty file beside the live one. End it with `replaceWith`, or its own `remove`. */
  draft(purpose: (typeof DRAFTS)[number], model: LoggedModel): Promise<ReplicaFile> {
    return ReplicaFile.create(this.pathOf(purpose), this.options, model);
  }

  replaceWith(draft: ReplicaFile): Promise<void> {
    return this.whileNoneReads(async () => {
      await this.removeLive();
      await draft.reopenAt(this.path, () => renameSync(draft.path, this.path));
      this.live = draft;
    });
  }

  discard(): Promise<void> {
    return this.whileNoneReads(() => this.removeLive());
  }

  get queryLoad(): { readonly running: number; readonly waiting: number } {
    return this.queries.load;
  }

  /** Runs on a reader's thread. */
  async query<Name extends keyof IndexReader>(
    name: Name,
    query: Parameters<IndexReader[Name]>[0],
    scope: ReadScope,
    options?: QueryOptions,
  ): Promise<ReturnType<IndexReader[Name]>> {
    return (await this.queries.run({ name, query, scope }, options)) as ReturnType<IndexReader[Name]>;
  }

  /** Runs on the caller's thread. */
  readKeys<Answer>(read: (keys: KeyReader) => Answer): Promise<Answer> {
    return this.readDirectly(({ keys }) => read(keys));
  }

  model(): Promise<LoggedModel> {
    return this.readDirectly(({ db }) => readModel(db));
  }

  async close(): Promise<void> {
    await this.whileNoneReads(async () => {
      await this.live?.close();
      this.live = undefined;
    });
    await this.queries.whileIdle(async (readers) => {
      for (const reader of readers) await reader.stop();
    });
    this.lock.release();
  }

  private async readDirectly<Answer>(read: (direct: NonNullable<Replica['direct']>) => Answer): Promise<Answer> {
    while (this.swapping) await this.swapping;
    const path = this.livePath();
    if (!this.direct) {
      const db = openForReading(path);
      this.direct = { db, keys: keyReader(db) };
    }
    return read(this.direct);
  }

  /** SQLite finds a journal by its file's name, so no connection may outlive a rename. */
  private async whileNoneReads(change: () => Promise<void>): Promise<void> {
    const changing = this.queries.whileIdle((readers) => this.closeReaders(readers).then(change));
    this.swapping = changing.catch(() => undefined).then(() => void (this.swapping = undefined));
    await this.swapping;
    return changing;
  }

  private async closeReaders(readers: readonly ReaderThread[]): Promise<void> {
    this.direct?.db.close();
    this.direct = undefined;
    for (const reader of readers) await reader.closeFile();
  }

  private async removeLive(): Promise<void> {
    await this.live?.close();
    this.live = undefined;
    removeDatabase(this.path);
  }

  private livePath(): string {
    if (!this.live)
      throw new Failure('unavailable', 'this broker has no replica yet: it needs the coordinator to build one');
    return this.path;
  }

  private pathOf(draft: string): string {
    return join(this.folder, `${draft}.sqlite`);
  }
}
