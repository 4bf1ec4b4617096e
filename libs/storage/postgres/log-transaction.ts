import { randomBytes } from 'node:crypto';
import type { StreamPosition } from '#core/catalog';
import { NO_RUN, type AspectKey, type Change, type Draft, type KeysToLoad, type Slot } from '#core/events';
import { CurrentAspects } from './current-aspects.js';
import type { Database } from './database.js';
import { HEAD, IS_DATA, plainArray, textArray, type Head } from './rows.js';
import { long, type Prepared, type Transaction } from './sql.js';
import { StreamPositions } from './stream-positions.js';

/** The channel on which each commit announces the new head to other coordinators. */
export const HEAD_CHANNEL = 'cadastre_head';
/** Follows the sequence in this process's announcements. */
export const OWN_MARK = ` ${randomBytes(8).toString('hex')}`;

/** A coordinator that stalls while it holds the lock loses its connection after this long, and the others go on. */
const IDLE_TRANSACTION_TIMEOUT = '15s';
const ID_BYTES = 12;
const ID_LENGTH = 16;

const lockHead = (...settings: string[]): string => `
  SELECT ${[HEAD, ...settings].join()},
    set_config('idle_in_transaction_session_timeout', $1, true),
    CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END
  FROM log_head h FOR UPDATE`;

const LOCK_HEAD = lockHead();

/**
 * For a transaction that only looks up keys. It keeps its plans, which are good whatever the tables held when they were made.
 * Compiling is off because a plan with a forbidden scan, as that of the one-row head, looks costly enough for it.
 */
const LOCK_HEAD_FOR_KEYS: Prepared = {
  name: 'cadastre_lock_head',
  text: lockHead(
    `set_config('enable_seqscan', 'off', true)`,
    `set_config('jit', 'off', true)`,
    `set_config('plan_cache_mode', 'force_generic_plan', true)`,
  ),
};

const APPEND: Prepared = {
  name: 'cadastre_append',
  text: `
  WITH appended AS (
    INSERT INTO changes (sequence, time, version, previous_sequence, ends_request, id, previous_id, kind, change_type,
                         actor, run_id, urn, aspect_name, point_id, system_metadata, value, sources)
    SELECT unnest($1::bigint[]), unnest($2::bigint[]), unnest($3::bigint[]), unnest($4::bigint[]), unnest($5::boolean[]),
           unnest($6::text[]), unnest($7::text[]), unnest($8::text[]), unnest($9::text[]), unnest($10::text[]), unnest($11::text[]),
           unnest($12::text[]), unnest($13::text[]), unnest($14::text[]), unnest($15::text[]), unnest($16::text[]), unnest($22::text[])
    RETURNING sequence, time, kind, actor, run_id, urn, aspect_name, point_id
  ), pointed AS (
    INSERT INTO aspects (urn, aspect_name, point_id, sequence)
    SELECT urn, aspect_name, point_id, max(sequence) FROM appended c WHERE ${IS_DATA} GROUP BY 1, 2, 3
    ON CONFLICT (urn, aspect_name, point_id) DO UPDATE SET sequence = excluded.sequence
  ), counted AS (
    INSERT INTO runs (run_id, actor, changes, first_sequence, last_sequence, started_at, ended_at)
    SELECT run_id, min(actor), count(*), min(sequence), max(sequence), min(time), max(time)
    FROM appended WHERE run_id <> '${NO_RUN}' GROUP BY 1
    ON CONFLICT (run_id) DO UPDATE
    SET changes = runs.changes + excluded.changes, last_sequence = excluded.last_sequence, ended_at = excluded.ended_at
  )
  UPDATE log_head SET sequence = $17, id = $18, time = $19, model_sequence = $20
  RETURNING pg_notify('${HEAD_CHANNEL}', sequence::text || $21)`,
};

const PLAIN_COLUMNS = ['sequence', 'time', 'version', 'previousSequence', 'endsRequest'] as const;
const TEXT_COLUMNS = [
  'id',
  'previousId',
  'kind',
  'changeType',
  'actor',
  'runId',
  'urn',
  'aspectName',
  'pointId',
  'systemMetadata',
  'value',
] as const;

type WithSources = Partial<Pick<Slot, 'sources'>>;

/** What a transaction loads first. */
export interface Prefetch {
  readonly toLoad: KeysToLoad;
  /** Whether to load the streams' positions too. */
  readonly positions?: boolean;
  /** Is told of the keys that had to be loaded later. */
  readonly onMiss?: (keys: readonly AspectKey[], found: readonly Slot[]) => void;
}

interface Prefetched {
  readonly toLoad: KeysToLoad;
  readonly found: Slot[];
  readonly positions?: Map<string, StreamPosition>;
}

/** A transaction that holds the lock on the log's head, so nothing else commits while it lasts. */
export class LogTransaction {
  /** The time of its changes. Taken under the lock, and never before the last change's. */
  readonly time: number;
  /** What `append` has logged. */
  appended: readonly Change[] = [];

  private constructor(
    readonly sql: Transaction,
    private current: Head,
    private prefetched?: Prefetched,
  ) {
    this.time = Math.max(Date.now(), current.time);
  }

  /**
   * Commits if `work` returns. Use the coordinator's writer instead wherever one runs. The `prefetch` is read right
   * after the lock is taken, in the same round trip. Give it only for work that finds its rows by key.
   */
  static run<T>(database: Database, work: (log: LogTransaction) => Promise<T>, prefetch?: Prefetch): Promise<T> {
    return database.transaction(async (sql) => {
      const [[head], found, positions] = await Promise.all([
        sql.query<Head>(prefetch ? LOCK_HEAD_FOR_KEYS : LOCK_HEAD, [database.server ? IDLE_TRANSACTION_TIMEOUT : '0']),
        prefetch ? new CurrentAspects(sql).slots(prefetch.toLoad, 'prepared') : [],
        prefetch?.positions ? new StreamPositions(sql).all() : undefined,
      ]);
      if (!head) throw new Error('the table log_head has lost its row');
      return work(new LogTransaction(sql, head, prefetch && { toLoad: prefetch.toLoad, found, positions }));
    });
  }

  get head(): Head {
    return this.current;
  }

  readonly load = async (toLoad: KeysToLoad): Promise<Slot[]> =>
    toLoad === this.prefetched?.toLoad ? this.prefetched.found : new CurrentAspects(this.sql).slots(toLoad);

  /** Where each stream stood when the lock was taken. */
  async positions(): Promise<ReadonlyMap<string, StreamPosition>> {
    return this.prefetched?.positions ?? new StreamPositions(this.sql).all();
  }

  /**
   * Gives the drafts their ids and logs them. Their sequences must follow on from the head. The statement travels with
   * the next one, which is usually the commit, and any failure shows there.
   */
  append(drafts: readonly Draft[]): void {
    if (drafts.length === 0) return;
    const ids = randomBytes(drafts.length * ID_BYTES).toString('base64url');
    const idOf = (index: number): string =>
      index < 0 ? this.head.id : ids.slice(index * ID_LENGTH, (index + 1) * ID_LENGTH);
    const changes = drafts.map((draft, index) => {
      if (draft.sequence !== this.head.sequence + index + 1)
        throw new Error(`change ${draft.sequence} would leave a gap in the log`);
      return changeOf(draft, idOf(index), idOf(index - 1));
    });
    this.sql.send(APPEND, this.advance(changes, drafts));
    this.appended = this.appended.concat(changes);
  }

  /** Logs a change that is about the log itself, not about a key. It ends a request. */
  appendControl(change: Pick<Draft, 'kind' | 'actor' | 'value'> & Partial<Pick<Draft, 'urn' | 'aspectName'>>): void {
    const key = {
      urn: '',
      aspectName: '',
      pointId: '',
      version: 0,
      previousSequence: null,
      previousValue: null,
      sources: null,
    };
    const place = { sequence: this.head.sequence + 1, time: this.time, endsRequest: true };
    this.append([{ ...key, ...place, runId: NO_RUN, changeType: 'UPSERT', systemMetadata: '{}', ...change }]);
  }

  /** Logs changes that have their ids already. */
  async restore(changes: readonly (Change & WithSources)[]): Promise<void> {
    if (changes.length > 0) await this.sql.query(long(APPEND.text), this.advance(changes, changes));
  }

  /** Moves the head, and gives the parameters of the one statement that brings the log, current aspects and runs in step. */
  private advance(changes: readonly Change[], ledgers: readonly WithSources[]): unknown[] {
    const { sequence, id, time } = changes.at(-1) ?? this.head;
    const modelSequence = changes.findLast(({ kind }) => kind === 'model')?.sequence ?? this.head.modelSequence;
    this.current = { ...this.head, sequence, id, time, modelSequence };
    this.prefetched = undefined;
    return [
      ...PLAIN_COLUMNS.map((column) => plainArray(changes.map((change) => change[column]))),
      ...TEXT_COLUMNS.map((column) => textArray(changes.map((change) => change[column]))),
      ...[sequence, id, time, modelSequence, OWN_MARK],
      textArray(ledgers.map(({ sources }) => sources ?? null)),
    ];
  }
}

function changeOf(draft: Draft, id: string, previousId: string): Change {
  const { sequence, kind, endsRequest, time, actor, runId, urn, aspectName, pointId } = draft;
  const { changeType, version, previousSequence, value, systemMetadata } = draft;
  // prettier-ignore
  return {
    sequence, id, previousId, kind, endsRequest, time, actor, runId, urn, aspectName, pointId,
    changeType, version, previousSequence, value, systemMetadata,
  };
}
