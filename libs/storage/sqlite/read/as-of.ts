import type { Database } from 'better-sqlite3';
import { Failure } from '#base/errors';
import type { LineageQuery } from '#core/catalog';
import { readPosition } from '../state.js';
import { NOW } from './visibility.js';

/** The sequence at which rows must hold. Refuses a moment that is to come, or before a trim. */
export function sequenceOf(db: Database, asOf: LineageQuery['asOf']): number {
  if (!asOf) return NOW;
  const sequence =
    'sequence' in asOf
      ? asOf.sequence
      : (db
          .prepare<[number], number>('SELECT sequence FROM times WHERE time <= ? ORDER BY time DESC LIMIT 1')
          .pluck()
          .get(asOf.time) ?? 0);
  const { cursor, trimmedThrough } = readPosition(db);
  if (sequence > cursor.sequence) {
    throw new Failure(
      'invalid',
      `sequence ${sequence} is beyond the last change that this server has, ${cursor.sequence}`,
    );
  }
  if (sequence >= trimmedThrough) return sequence;
  throw new Failure('gone', `asOf is before a trim: the log keeps the past from sequence ${trimmedThrough} on`);
}
