import type { StreamPosition } from '#core/catalog';
import { textArray } from './rows.js';
import type { Sql, Transaction } from './sql.js';

/** How far each stream of proposals, such as a Kafka partition, has been consumed. */
export class StreamPositions {
  constructor(private readonly sql: Sql) {}

  async all(): Promise<Map<string, StreamPosition>> {
    const rows = await this.sql.query<StreamPosition & { stream: string }>('SELECT * FROM stream_positions');
    return new Map(rows.map(({ stream, offset, mark }) => [stream, { offset, mark }]));
  }

  async get(stream: string): Promise<StreamPosition | undefined> {
    return (await this.all()).get(stream);
  }

  /** In the transaction that commits the records' changes. */
  static set(transaction: Transaction, positions: ReadonlyMap<string, StreamPosition>): void {
    const values = [...positions.values()];
    transaction.send(
      `INSERT INTO stream_positions (stream, "offset", mark) SELECT * FROM unnest($1::text[], $2::text[], $3::text[])
       ON CONFLICT (stream) DO UPDATE SET "offset" = excluded."offset", mark = excluded.mark`,
      [[...positions.keys()], values.map(({ offset }) => offset), values.map(({ mark }) => mark)].map(textArray),
    );
  }
}
