import { workerData } from 'node:worker_threads';
import type { Database } from 'better-sqlite3';
import type { LoggedModel } from '#core/catalog';
import type { Page } from '#core/events';
import { bindModel, lacksLoggedCode, rebindModel } from '#core/indexing';
import type { OutboxPage, OutboxPlace, OutboxStatus } from '#storage/opensearch';
import { compareReplicas } from '../compare.js';
import type { FileOptions } from '../replica-file.js';
import { createDatabase, openForReading, openForWriting } from '../schema.js';
import { loggedModel, readModel, readPosition, type ReplicaState } from '../state.js';
import type * as OutboxReader from '../write/outbox-reader.js';
import { ReplicaWriter } from '../write/replica-writer.js';
import { serve } from './thread.js';

const { modelFolders, outbox } = workerData as FileOptions;
let file: { db: Database; writer: ReplicaWriter } | undefined;
/** Another replica, held at one sequence by an open read transaction. */
let pinned: Database | undefined;

function opened(): NonNullable<typeof file> {
  if (!file) throw new Error('no replica is open');
  return file;
}

/** Loaded only where there is an outbox. */
const outboxReader = (): Promise<typeof OutboxReader> => import('../write/outbox-reader.js');

async function attach(db: Database, modelOf: () => LoggedModel): Promise<ReplicaState> {
  try {
    const writer = new ReplicaWriter(db, await bindModel(modelOf(), modelFolders));
    writer.scrub();
    file = { db, writer };
    return writer.state();
  } catch (error) {
    db.close();
    throw error;
  }
}

const methods = {
  create(path: string, model: LoggedModel): Promise<ReplicaState> {
    return attach(createDatabase(path, outbox), () => model);
  },

  open(path: string): Promise<ReplicaState> {
    const db = openForWriting(path, outbox);
    return attach(db, () => readModel(db));
  },

  async apply(page: Page): Promise<ReplicaState> {
    const { writer } = opened();
    const change = page.changes.findLast(({ kind, sequence }) => kind === 'model' && sequence > writer.bound.sequence);
    writer.apply(
      page,
      change?.value ? await bindModel(loggedModel(change.sequence, change.value), modelFolders) : undefined,
    );
    return writer.state();
  },

  async maintain(): Promise<ReplicaState> {
    const { writer } = opened();
    const rebound = lacksLoggedCode(writer.bound) && (await rebindModel(writer.bound, modelFolders));
    if (rebound) writer.adopt(rebound);
    writer.scrub();
    return writer.state();
  },

  async changedDocuments(after: OutboxPlace): Promise<OutboxPage> {
    const [{ readOutbox }, { db, writer }] = [await outboxReader(), opened()];
    return db.transaction(() => readOutbox(db, (urn) => writer.documentOf(urn), after))();
  },

  async documentIds(urns: readonly string[]): Promise<string[]> {
    const [{ documentIds }, { db, writer }] = [await outboxReader(), opened()];
    return documentIds(db, (urn) => writer.documentOf(urn), urns);
  },

  async outboxStatus(): Promise<OutboxStatus> {
    return (await outboxReader()).outboxStatus(opened().db);
  },

  /** Gives the sequence at which `compare` will see the other replica, however far that moves on. */
  pin(otherPath: string): number {
    pinned = openForReading(otherPath);
    pinned.exec('BEGIN');
    return readPosition(pinned).cursor.sequence;
  },

  compare(): string[] {
    if (!pinned) throw new Error('no replica is pinned');
    const damage = pinned.prepare<[], string>('PRAGMA quick_check(10)').pluck().all();
    if (damage[0] !== 'ok') return damage.map((line) => `the replica's file is damaged: ${line}`);
    return compareReplicas(pinned, opened().db);
  },

  unpin(): void {
    pinned?.close();
    pinned = undefined;
  },

  close(): void {
    file?.db.close();
    file = undefined;
  },
};

export type WriterApi = typeof methods;

serve(methods);
