import { memberOf, parseStored } from '#base/json';
import { ROLLBACK_MARK_PREFIX, rollbackMarkOf, type AspectKey } from '#core/events';
import type { ChangeHeader } from '#core/pipeline';
import { CHANGE_HEADER, IS_DATA, keyArrays, KEYS } from './rows.js';
import { long, type Sql } from './sql.js';

/** `bytes` is about what undoing the key reads and writes. */
export type SizedKey = AspectKey & { readonly bytes: number };

/** How many of a run's changes one page of its keys starts from. */
const PAGE_CHANGES = 5000;

const PAGE_ENDS = `
  SELECT sequence::float8 FROM (
    SELECT sequence, row_number() OVER (ORDER BY sequence DESC) AS place FROM changes WHERE run_id = $1 AND sequence <= $2
  ) own WHERE place % ${PAGE_CHANGES} = 1 ORDER BY place`;

/** The run's changes of the entity `e`. Only the URN may choose the index. */
const OWN_OF_ENTITY = `changes c WHERE c.urn = e.urn AND c.run_id || '' = $1 AND c.sequence + 0 <= $2`;

/** An entity belongs to the page that has the run's last change of it. */
const KEYS_OF_PAGE = `
  SELECT e.urn, k.aspect_name AS "aspectName", k.point_id AS "pointId", k.bytes FROM (
    SELECT * FROM (
      SELECT urn, max(sequence) AS last FROM changes WHERE run_id = $1 AND sequence > $3 AND sequence <= $4 GROUP BY urn
    ) e WHERE NOT EXISTS (SELECT FROM ${OWN_OF_ENTITY} AND c.sequence + 0 > $4 OFFSET 0) OFFSET 0
  ) e CROSS JOIN LATERAL (
    SELECT aspect_name, point_id, max(sequence) AS last,
      max(coalesce(octet_length(value), 0) + coalesce((SELECT octet_length(value) FROM changes WHERE sequence = c.previous_sequence), 0)) AS bytes
    FROM ${OWN_OF_ENTITY} AND ${IS_DATA} GROUP BY 1, 2
  ) k ORDER BY e.last DESC, k.last DESC`;

const OVERTAKEN = `
  SELECT FROM changes later WHERE later.sequence > $2 AND (
    later.run_id || '' = $1
    OR later.kind = 'trim' AND (SELECT trimmed_through FROM log_head) >= (SELECT first_sequence FROM runs WHERE run_id = $1)
    OR later.urn <> '' AND EXISTS (
      SELECT FROM changes c WHERE (c.urn, c.aspect_name, c.point_id) = (later.urn, later.aspect_name, later.point_id)
        AND c.run_id || '' = $1 OFFSET 0)
    OR later.urn <> '' AND EXISTS (
      SELECT FROM changes c WHERE c.urn = later.urn AND c.run_id || '' = $1
        AND (c.aspect_name = ANY($3) OR later.aspect_name = ANY($3) OR later.kind = 'purge') OFFSET 0)
  ) LIMIT 1`;

/** What undoing a run reads. */
export class UndoReads {
  constructor(private readonly sql: Sql) {}

  /** The keys that a run changed through a sequence, in the order to undo them: the latest first, and each entity in one page. */
  async *keysOf(runId: string, through: number): AsyncGenerator<SizedKey[]> {
    const ends = await this.sql.query<{ sequence: number }>(long(PAGE_ENDS), [runId, through]);
    for (const [at, { sequence }] of ends.entries())
      yield await this.sql.query<SizedKey>(long(KEYS_OF_PAGE), [runId, through, ends[at + 1]?.sequence ?? 0, sequence]);
  }

  /** The whole history of each key, oldest first. */
  async historyOf(keys: readonly AspectKey[]): Promise<ChangeHeader[]> {
    const rows = await this.sql.query<ChangeHeader & { marked: string | null }>(
      `SELECT ${CHANGE_HEADER}, c.sources IS NULL AS "isWhole",
         CASE WHEN starts_with(c.system_metadata, '${ROLLBACK_MARK_PREFIX}') THEN c.system_metadata END AS marked
       FROM ${KEYS} CROSS JOIN LATERAL (
         SELECT * FROM changes c WHERE (urn, aspect_name, point_id) = (k.urn, k.aspect_name, k.point_id) AND ${IS_DATA} OFFSET 0
       ) c ORDER BY c.sequence`,
      keyArrays(keys),
    );
    return rows.map(({ marked, ...change }) => ({
      ...change,
      rollback: marked === null ? undefined : rollbackIn(marked),
    }));
  }

  /**
   * Whether the log has anything after a sequence that bears on undoing the run: more of the run, a change of one of its
   * keys or of an entity that it created or deleted, a purge of one, or a trim that reaches it.
   */
  async isOvertaken(runId: string, after: number, keyAspects: readonly string[]): Promise<boolean> {
    return (await this.sql.query(long(OVERTAKEN), [runId, after, keyAspects])).length > 0;
  }

  /** Whether the run has changes, and all are this actor's. */
  async isAllBy(runId: string, actor: string): Promise<boolean> {
    const [row] = await this.sql.query<{ isAll: boolean | null }>(
      long('SELECT bool_and(actor = $2) AS "isAll" FROM changes WHERE run_id = $1'),
      [runId, actor],
    );
    return row?.isAll === true;
  }
}

function rollbackIn(systemMetadata: string): ChangeHeader['rollback'] {
  const mark = rollbackMarkOf(systemMetadata);
  const of = memberOf(parseStored(systemMetadata).properties, 'rollbackOf');
  return mark && { ...mark, of: typeof of === 'string' ? of : undefined };
}
