import { IS_ASKED, passageOf } from '#core/ask';
import { decodeFields } from '#core/indexing';
import { meeting } from '#core/search';
import { FIELDS } from '../search/expressions.js';
import type { SqlSession } from '../search/session.js';
import { sql } from '../search/sql.js';

export interface Passage {
  readonly urn: string;
  readonly text: string;
}

export interface PassagePage {
  readonly passages: readonly Passage[];
  /** The `after` of the next page. It means nothing to another replica file. */
  readonly through: number;
  /** At least as many as are left after this page. */
  readonly remaining: number;
}

/** The text to embed of each entity whose document was written after a place, in the order of writing. */
export function passages(session: SqlSession, { after, limit }: { after: number; limit: number }): PassagePage {
  const rows = session.rows<[number, string, string]>(
    sql`${session.select(sql`d.id, d.urn, ${FIELDS}`, meeting(IS_ASKED), sql`d.id > ${after}`)} ORDER BY d.id LIMIT ${limit}`,
  );
  const [last = 0] = session.column<number>(sql`SELECT coalesce(max(id), 0) FROM search_documents`);
  const through = rows.length < limit ? Math.max(last, after) : (rows.at(-1)?.[0] ?? after);
  return {
    passages: rows.map(([, urn, fields]) => ({ urn, text: passageOf(decodeFields(fields)) })),
    through,
    remaining: Math.max(0, last - through),
  };
}

/** Every entity that has a passage. */
export function passageUrns(session: SqlSession): string[] {
  return session.column(session.select(sql`d.urn`, meeting(IS_ASKED)));
}
