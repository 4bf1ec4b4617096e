import type { Database } from 'better-sqlite3';
import { parseJson } from '#base/json';
import type { ModelDefinition } from '#model/registry';
import type { LoggedModel } from '#core/catalog';
import type { Cursor } from '#core/events';
import { statement } from './statements.js';

/** Where a replica stands in the log. */
export interface Position {
  readonly cursor: Cursor;
  /** The log's trim horizon when this replica began its replay. Up to there, the changes it got had gaps. */
  readonly replayHorizon: number;
  /** No past state before this sequence is known. */
  readonly trimmedThrough: number;
}

export interface PluginFailure {
  readonly plugin: string;
  readonly count: number;
  /** These two are of the latest failure. */
  readonly sequence: number;
  readonly message: string;
}

/** A logged change of which the index lacks a part, or all. */
export interface UnindexedChange {
  readonly sequence: number;
  readonly urn: string;
  readonly aspectName: string;
  readonly why: string;
}

const MAX_UNINDEXED_LISTED = 100;

export interface ReplicaState extends Position {
  readonly modelSequence: number;
  /** Why a rebuild would give another index than this one, if it would. */
  readonly stale?: string;
  /** Whether the model has MCL side effects of its own, whose output only a replica holds. */
  readonly derives: boolean;
  /** Whether a long read has kept purged values in the journal. */
  readonly scrubPostponed: boolean;
  /** Changes when the indexing thread loads other plugin code. */
  readonly codeStamp: string;
  /** Whether that is not yet all of the code that the logged model names. */
  readonly awaitsCode: boolean;
  /** The plugins that the model names and the indexing thread lacks. */
  readonly missingPlugins: readonly string[];
  readonly pluginFailures: readonly PluginFailure[];
  /** Among current values. */
  readonly unindexed: { readonly count: number; readonly latest: readonly UnindexedChange[] };
}

export function readPosition(db: Database): Position {
  const row = statement<Cursor & Omit<Position, 'cursor'>>(
    db,
    'SELECT sequence, id, replay_horizon AS replayHorizon, trimmed_through AS trimmedThrough FROM state',
  ).get();
  if (!row) throw new Error('the replica has no cursor');
  const { sequence, id, ...horizons } = row;
  return { cursor: { sequence, id }, ...horizons };
}

export function readUnindexed(db: Database): ReplicaState['unindexed'] {
  const latest = statement<UnindexedChange>(
    db,
    `SELECT sequence, urn, aspect AS aspectName, why FROM unindexed JOIN nodes ON id = node
     ORDER BY sequence DESC LIMIT ${MAX_UNINDEXED_LISTED}`,
  ).all();
  const count = latest.length && statement<number>(db, 'SELECT count(*) FROM unindexed').pluck().get();
  return { count: count ?? 0, latest };
}

export function readModelSequence(db: Database): number {
  return statement<number>(db, 'SELECT sequence FROM model').pluck().get() ?? 0;
}

export function readModel(db: Database): LoggedModel {
  const row = db.prepare<[], { sequence: number; definition: string }>('SELECT sequence, definition FROM model').get();
  if (!row) throw new Error('the replica has no model');
  return loggedModel(row.sequence, row.definition);
}

export function loggedModel(sequence: number, definition: string): LoggedModel {
  return { sequence, definition: parseJson(definition) as unknown as ModelDefinition };
}
