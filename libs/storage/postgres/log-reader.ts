import { Failure } from '#base/errors';
import type { ReadScope } from '#core/access';
import type { Moment } from '#core/api';
import type { Change, ChangeKind, ChangeWithPrevious, Cursor, Slot, StoredAspect } from '#core/events';
import type { HeadWatch } from './head-watch.js';
import type { Tail } from './log-tail.js';
import { inScope } from './read-scope.js';
import { CHANGE, HEAD, ITS_CHANGE, plainArray, SLOT, STORED_ASPECT, type Head } from './rows.js';
import { whereAll, type Prepared, type Sql } from './sql.js';
import { MAY_ALARM } from './tables.js';

/** Which changes to read. Everything that is given must hold. */
export interface ChangeQuery {
  /** Exclusive. */
  readonly after?: number;
  /** Inclusive. */
  readonly through?: number;
  readonly urn?: string;
  readonly aspectName?: string;
  readonly entityType?: string;
  readonly runId?: string;
  readonly kinds?: readonly ChangeKind[];
  /** False leaves out timeseries points. */
  readonly points?: boolean;
  /** Text in the URN, in any letter case. */
  readonly inUrn?: string;
  /** Of one of these aspects, and not its first value, unless that soft-deletes the entity. */
  readonly replacesOneOf?: readonly string[];
  /** Leaves out what cannot be a breaking change or a failed assertion, by an index. */
  readonly mayAlarm?: boolean;
  readonly sequences?: readonly number[];
  /** Changes that are of no entity are in every scope. */
  readonly scope?: ReadScope;
  readonly newestFirst?: boolean;
  /** Fewer come if their values are large, but always one if any matches. */
  readonly limit: number;
}

const PAGE_BYTES = 8 * 1024 * 1024;
/** How often a waiting reader looks for itself, in case a notification was lost. */
const RECHECK_MS = 1000;

const READ_HEAD: Prepared = { name: 'cadastre_head', text: `SELECT ${HEAD} FROM log_head h` };

const PAGE = `
  WITH near AS (
    SELECT sequence, sum(bytes) OVER (ORDER BY sequence) - bytes AS bytes_before
    FROM (SELECT sequence, coalesce(octet_length(value), 0) AS bytes FROM changes WHERE sequence > $1 ORDER BY sequence LIMIT $2) first
  ), stop AS (
    SELECT sequence FROM changes
    WHERE sequence >= (SELECT max(sequence) FROM near WHERE bytes_before < ${PAGE_BYTES})
      AND (ends_request OR sequence <= (SELECT trimmed_through FROM log_head))
    ORDER BY sequence LIMIT 1
  )
  SELECT ${CHANGE} FROM changes c WHERE c.sequence > $1 AND c.sequence <= (SELECT sequence FROM stop) ORDER BY c.sequence`;

type Previous = Pick<Change, 'sequence' | 'value' | 'systemMetadata'>;

const PREVIOUS = `
  SELECT sequence::float8, value, system_metadata AS "systemMetadata" FROM (
    SELECT c.*, sum(coalesce(octet_length(c.value), 0)) OVER () AS bytes FROM unnest($1::bigint[]) a(sequence) ${ITS_CHANGE}
  ) c WHERE bytes < ${PAGE_BYTES}`;

/** Reads the log. It checks no permission: callers pass a scope or check the URN. */
export class LogReader {
  constructor(
    private readonly sql: Sql,
    private readonly watch?: HeadWatch,
  ) {}

  async head(): Promise<Head> {
    const announced = this.watch?.announced ?? 0;
    const [head] = await this.sql.query<Head>(READ_HEAD);
    if (!head) throw new Error('the table log_head has lost its row');
    this.watch?.correct(head.sequence, announced);
    return head;
  }

  /**
   * Gives the head as soon as it is not at `after` any more, or after `ms`, or on abort. For a cursor, it also gives all
   * the changes up to that head if they are in memory, and otherwise none.
   */
  async waitPast(after: Cursor | number, ms: number, signal?: AbortSignal): Promise<Tail> {
    const sequence = typeof after === 'number' ? after : after.sequence;
    for (const deadline = Date.now() + ms; ;) {
      const inMemory = typeof after === 'number' ? undefined : this.watch?.tailAfter(after);
      const tail = inMemory ?? { head: await this.head(), changes: [] };
      const left = deadline - Date.now();
      if (tail.head.sequence !== sequence || left <= 0 || signal?.aborted || !this.watch) return tail;
      await this.watch.wait(sequence, Math.min(left, RECHECK_MS), signal);
    }
  }

  /** The head as the database has it now, and all the changes from a cursor up to it if they are in memory. */
  async latestAfter(after: Cursor): Promise<Tail> {
    const head = await this.head();
    return this.watch?.tailAfter(after) ?? { head, changes: [] };
  }

  /** About `limit` changes after a sequence, going on to the end of the last one's request. */
  wholeRequests(after: number, limit: number): Promise<Change[]> {
    return this.sql.query(PAGE, [after, limit]);
  }

  /** Changes with their previous values, in sequence order. `more` says that the limit or the size cut them short. */
  async changes(query: ChangeQuery): Promise<{ changes: ChangeWithPrevious[]; more: boolean }> {
    const { where, parameters } = conditionsOf(query);
    const order = query.newestFirst ? 'DESC' : 'ASC';
    const rows = await this.sql.query<ChangeWithPrevious & { matched: number }>(
      `WITH joined AS (
         SELECT c.*, p.value AS previous_value, p.system_metadata AS previous_system_metadata,
           coalesce(octet_length(c.value), 0) + coalesce(octet_length(p.value), 0) AS bytes
         FROM (SELECT * FROM changes c WHERE ${where} ORDER BY c.sequence ${order} LIMIT $${parameters.length + 1}) c
         LEFT JOIN LATERAL (SELECT value, system_metadata FROM changes WHERE sequence = c.previous_sequence LIMIT 1) p ON true
       )
       SELECT ${CHANGE}, previous_value AS "previousValue", previous_system_metadata AS "previousSystemMetadata", matched
       FROM (SELECT *, sum(bytes) OVER (ORDER BY sequence ${order}) - bytes AS bytes_before, count(*) OVER ()::int AS matched FROM joined) c
       WHERE bytes_before < ${PAGE_BYTES} ORDER BY c.sequence ${order}`,
      [...parameters, query.limit + 1],
    );
    const changes = rows.slice(0, query.limit).map(({ matched, ...change }) => change);
    return { changes, more: changes.length < (rows[0]?.matched ?? 0) };
  }

  /** Adds what each change replaced, or gives nothing if that is more than a page may hold. */
  async withPrevious(changes: readonly Change[]): Promise<ChangeWithPrevious[] | undefined> {
    const sequences = changes.flatMap(({ previousSequence }) => previousSequence ?? []);
    const rows = sequences.length === 0 ? [] : await this.sql.query<Previous>(PREVIOUS, [plainArray(sequences)]);
    if (rows.length < sequences.length) return undefined;
    const bySequence = new Map(rows.map((row) => [row.sequence, row]));
    return changes.map((change) => {
      const previous = bySequence.get(change.previousSequence ?? 0);
      return {
        previousValue: previous?.value ?? null,
        previousSystemMetadata: previous?.systemMetadata ?? null,
        ...change,
      };
    });
  }

  async change(sequence: number): Promise<Change | undefined> {
    return (await this.sql.query<Change>(`SELECT ${CHANGE} FROM changes c WHERE c.sequence = $1`, [sequence]))[0];
  }

  /** Whether the log has this very change. Gives nothing if a trim has taken its sequence. */
  async holds({ sequence, id }: Cursor): Promise<boolean | undefined> {
    const [row] = await this.sql.query<{ holds: boolean | null }>(
      `SELECT coalesce((SELECT id = $2 FROM changes WHERE sequence = $1), CASE WHEN $1 > trimmed_through THEN false END) AS holds
       FROM log_head`,
      [sequence, id],
    );
    return row?.holds ?? undefined;
  }

  /** The last sequence at a moment. Throws a `gone` failure if a trim has taken that state away. */
  async sequenceAt(moment: Moment): Promise<number> {
    const sequence = 'sequence' in moment ? moment.sequence : await this.lastSequenceBy(moment.time);
    const head = await this.head();
    if (sequence > head.sequence)
      throw new Failure('invalid', `sequence ${sequence} is beyond the head of the log, ${head.sequence}`);
    if (sequence < head.trimmedThrough) {
      throw new Failure(
        'gone',
        `history before sequence ${head.trimmedThrough} has been trimmed: ask for that sequence or a later one`,
      );
    }
    return sequence;
  }

  /** 0 if the log began later. */
  async lastSequenceBy(time: number): Promise<number> {
    const [last] = await this.sql.query<{ at: number }>(
      'SELECT sequence::float8 AS at FROM changes WHERE time <= $1 ORDER BY time DESC, sequence DESC LIMIT 1',
      [time],
    );
    return last?.at ?? 0;
  }

  /** An entity's versioned aspects just after a sequence: one index lookup an aspect, however long the log is. */
  entityAt(urn: string, aspectNames: readonly string[], sequence: number): Promise<(Slot & StoredAspect)[]> {
    return this.sql.query(
      `SELECT ${SLOT} FROM unnest($2::text[]) AS k(aspect_name) CROSS JOIN LATERAL (
         SELECT * FROM changes WHERE urn = $1 AND aspect_name = k.aspect_name AND point_id = '' AND sequence <= $3 AND kind = 'aspect'
         ORDER BY urn DESC, aspect_name DESC, point_id DESC, sequence DESC LIMIT 1
       ) c WHERE c.value IS NOT NULL`,
      [urn, aspectNames, sequence],
    );
  }

  /** A version by its number, or if negative, by how many values came after it. */
  async version(urn: string, aspectName: string, version: number): Promise<StoredAspect | undefined> {
    if (!Number.isSafeInteger(version)) return undefined;
    const pick = version > 0 ? 'AND c.version = $3 LIMIT 1' : 'ORDER BY c.sequence DESC OFFSET $3 LIMIT 1';
    const [found] = await this.sql.query<StoredAspect>(
      `SELECT ${STORED_ASPECT} FROM changes c WHERE c.urn = $1 AND c.aspect_name = $2 AND c.point_id = '' AND c.value IS NOT NULL ${pick}`,
      [urn, aspectName, Math.abs(version)],
    );
    return found;
  }
}

function conditionsOf(query: ChangeQuery): { where: string; parameters: unknown[] } {
  return whereAll([
    ['c.sequence > ?', query.after ?? 0],
    ['c.sequence <= ?', query.through],
    ['c.sequence = ANY(?)', query.sequences && plainArray(query.sequences)],
    [`? AND ${MAY_ALARM}`, query.mayAlarm],
    ['c.urn = ?', query.urn],
    ['c.aspect_name = ?', query.aspectName],
    [`lower(split_part(c.urn, ':', 3)) = ?`, query.entityType?.toLowerCase()],
    ['c.run_id = ?', query.runId],
    ['c.kind = ANY(?)', query.kinds],
    ['c.point_id = ?', query.points === false ? '' : undefined],
    ['strpos(lower(c.urn COLLATE "default"), lower(?)) > 0', query.inUrn],
    [
      `c.aspect_name = ANY(?) AND (c.previous_sequence IS NOT NULL OR c.aspect_name = 'status' AND strpos(c.value, 'true') > 0)`,
      query.replacesOneOf,
    ],
    [`? AND (c.urn = '' OR ${inScope(query.scope ?? null, 'c.urn')})`, query.scope && true],
  ]);
}
