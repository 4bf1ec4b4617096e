import type { Sql } from './database.js';
import { StreamPositionRow } from './tables.js';

/** The last record of a stream whose outcome is in the database. */
export interface StreamPosition {
  readonly offset: string;
  /** Tells that record from another at the same offset of a re-created stream. */
  readonly mark: string;
}

export function samePosition(a: StreamPosition | undefined, b: StreamPosition | undefined): boolean {
  return a?.offset === b?.offset && a?.mark === b?.mark;
}

/** How far each stream of proposals, such as a Kafka partition, has been consumed. */
export class StreamPositions {
  constructor(private readonly sql: Sql) {}

  async all(): Promise<Map<string, StreamPosition>> {
    const rows = await this.sql.use((manager) => manager.find(StreamPositionRow));
    return new Map(rows.map(({ stream, offset, mark }) => [stream, { offset, mark }]));
  }

  async get(stream: string): Promise<StreamPosition | undefined> {
    return (await this.all()).get(stream);
  }

  /** Must run in the transaction that commits the records' changes. */
  async set(positions: ReadonlyMap<string, StreamPosition>): Promise<void> {
    const rows = [...positions].map(([stream, { offset, mark }]) => ({ stream, offset, mark }));
    if (rows.length > 0) await this.sql.use((manager) => manager.upsert(StreamPositionRow, rows, ['stream']));
  }
}
