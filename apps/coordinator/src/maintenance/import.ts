import type { z } from 'zod';
import { Failure, messageOf } from '#base/errors';
import { BrokenFile } from '#base/text-file';
import { CHANGE_RELAY } from '#core/catalog';
import { checkLedger } from '#core/sources';
import {
  AvroSchemas,
  Database,
  DataError,
  LogTransaction,
  long,
  moveHorizon,
  Relays,
  Repeats,
  StreamPositions,
} from '#storage/postgres';
import { readRecords, type FileRecord } from '#protocols/datahub-wire/files';
import { exportedChange, LOG_FILE_VERSION, logHeader, logTrailer, type ExportedChange } from './log-file.js';

type Header = z.infer<typeof logHeader>;

const BATCH_BYTES = 2 * 1024 * 1024;

/** Restores an exported log into an empty database, with its sequences, ids and model. It is one transaction: all or nothing. */
export async function importLog(
  target: { databaseUrl?: string; data: string },
  name: string,
  bytes: AsyncIterable<Uint8Array>,
  { kafkaResend = true } = {},
): Promise<{ changes: number; head: number }> {
  const database = await Database.open(target);
  try {
    const result = await LogTransaction.run(database, async (log) => {
      const restored = await restore(log, new LogFile(name, bytes));
      if (!kafkaResend) await new Relays(log.sql).startAt(CHANGE_RELAY, restored.head);
      return restored;
    });
    await database.query(long('ANALYZE changes, aspects, runs'));
    return result;
  } catch (error) {
    throw error instanceof DataError
      ? new Failure('invalid', `${name}: the database refused a change: ${error.message}`)
      : error;
  } finally {
    await database.close();
  }
}

async function restore(log: LogTransaction, file: LogFile): Promise<{ changes: number; head: number }> {
  if (log.head.sequence > 0)
    throw new Failure(
      'conflict',
      'the database holds a log already: import into a new one, before any server has used it',
    );
  // The file may come from a slow pipe, and no coordinator waits for this lock.
  await log.sql.query('SET LOCAL idle_in_transaction_session_timeout = 0');
  const header = await file.header();
  StreamPositions.set(log.sql, new Map(header.streams.map(({ stream, ...position }) => [stream, position])));
  await AvroSchemas.restore(log.sql, header.schemas);

  let batch: ExportedChange[] = [];
  let [bytes, changes] = [0, 0];
  for await (const change of file.changes(header)) {
    batch.push(change);
    changes++;
    bytes += change.systemMetadata.length + (change.value?.length ?? 0) + (change.sources?.length ?? 0);
    if (bytes < BATCH_BYTES && change.kind !== 'trim') continue;
    await restoreBatch(log, batch);
    if (change.kind === 'trim') await moveHorizon(log, (JSON.parse(change.value ?? '') as { through: number }).through);
    [batch, bytes] = [[], 0];
  }
  await restoreBatch(log, batch);
  if (log.head.modelSequence === 0) throw file.fault('the log holds no model');
  return { changes, head: log.head.sequence };
}

async function restoreBatch(log: LogTransaction, changes: readonly ExportedChange[]): Promise<void> {
  await log.restore(changes);
  const repeats = changes.flatMap(({ sequence, repeats = [] }) => repeats.map((repeat) => ({ ...repeat, sequence })));
  Repeats.note(log.sql, repeats, 0);
}

/** Reads an export record by record, checking that it is whole and in order. */
class LogFile {
  private readonly records: AsyncIterator<FileRecord, unknown>;
  private line = 1;

  constructor(
    private readonly name: string,
    bytes: AsyncIterable<Uint8Array>,
  ) {
    this.records = readRecords(bytes, name);
  }

  async header(): Promise<Header> {
    const first = await this.next();
    const { data } = logHeader.pick({ format: true, version: true }).safeParse(first);
    if (!data)
      throw this.fault(
        'this is not a log written by `cadastre export`. A file of proposals goes in with `cadastre ingest`',
      );
    if (data.version > LOG_FILE_VERSION)
      throw this.fault(`its format ${data.version} is from a newer Cadastre: upgrade to read it`);
    return this.read(logHeader, first);
  }

  async *changes({ head, trimmedThrough }: Header): AsyncGenerator<ExportedChange> {
    let last = { sequence: 0, id: '' };
    for (let count = 0; ; count++) {
      const record = await this.next();
      if (record === undefined) throw this.fault('the file ends before the export did: it was cut short');
      if (last.sequence === head) {
        if (this.read(logTrailer, record).changes !== count)
          throw this.fault(`the export had more or fewer changes than the ${count} here`);
        if ((await this.next()) !== undefined) throw this.fault('text follows the end of the export');
        return;
      }
      const change = this.read(exportedChange, record);
      const follows = change.sequence === last.sequence + 1 && change.previousId === last.id;
      if (!follows && !(change.sequence > last.sequence && change.sequence <= trimmedThrough)) {
        throw this.fault(`change ${change.sequence} does not follow change ${last.sequence}`);
      }
      const cited = change.sources === undefined ? [] : checkLedger(change.sources, change.sequence);
      if (typeof cited === 'string') throw this.fault(`the sources of change ${change.sequence} ${cited}`);
      yield (last = change);
    }
  }

  fault(cause: string): Failure {
    return new Failure('invalid', `${this.name}:${this.line}: ${cause}`);
  }

  private async next(): Promise<unknown> {
    try {
      const record = await this.records.next();
      if (record.done) return undefined;
      this.line = record.value.line;
      return record.value.value;
    } catch (error) {
      if (error instanceof BrokenFile) this.line = error.line;
      throw this.fault(messageOf(error));
    }
  }

  private read<Schema extends z.ZodType>(schema: Schema, record: unknown): z.output<Schema> {
    const { data, error } = schema.safeParse(record);
    if (error) throw this.fault(`${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);
    return data;
  }
}
