import { decodeFields } from '#core/indexing';
import type { Hits, Page, PageRequest, Ranking } from '#core/search';
import { FIELDS } from '../expressions.js';
import { scoreOf } from '../score.js';
import type { SqlSession } from '../session.js';
import { sql } from '../sql.js';
import type { Found } from './found.js';
import { tiersOf } from './tiers.js';
import { Top } from './top.js';

/** A document with what it is sorted by. */
interface Ranked {
  readonly id: number;
  readonly score: number;
  readonly urn: Buffer;
}

/** A page by falling score alone. */
export interface ScoreRequest extends Pick<PageRequest, 'limit' | 'offset'> {
  readonly ranking: Ranking;
  readonly after?: Omit<Ranked, 'id'>;
}

/** Nothing for a page in another order. */
export function scoreRequestOf({ order, limit, offset, after }: PageRequest): ScoreRequest | undefined {
  const [first] = order;
  if (order.length !== 1 || first?.by !== 'score' || !first.descending) return undefined;
  const request = { ranking: first.ranking, limit, offset };
  if (!after) return request;
  const [score, urn] = after;
  const fits = after.length === 2 && typeof score === 'number' && typeof urn === 'string';
  return fits ? { ...request, after: { score, urn: Buffer.from(urn) } } : undefined;
}

/** What `readPage` gives. */
export function rankedPage(session: SqlSession, hits: Hits, found: Found, request: ScoreRequest): Page {
  const { limit, offset } = request;
  const top = new Top<Ranked>(offset + limit + 1, (a, b) => b.score - a.score || Buffer.compare(a.urn, b.urn));
  addTemporary(top, session, hits, request);
  addCached(top, session, found, request);
  const best = top.best().slice(offset);
  const shown = best.slice(0, limit);
  const stored = session.column<string>(
    sql`SELECT ${FIELDS} FROM (SELECT value AS id FROM json_each(${JSON.stringify(shown.map(({ id }) => id))})) d`,
  );
  const last = best.length > limit ? shown.at(-1) : undefined;
  return {
    rows: shown.map(({ score }, at) => ({ fields: decodeFields(stored[at] ?? '{}'), score })),
    next: last && [last.score, last.urn.toString()],
  };
}

/** A common word is in many names and in far more descriptions. Once the names fill the page, the rest is never looked up. */
function addCached(top: Top<Ranked>, session: SqlSession, { matches, positions }: Found, request: ScoreRequest): void {
  const { documents } = matches;
  const { ids, urns } = documents;
  const { ranking, after } = request;
  const compare = (position: number, score: number, other: Omit<Ranked, 'id'>): number =>
    other.score - score || urns.compare(position, other.urn);
  let waiting = positions;
  const tiers = tiersOf(session.schema, documents, ranking);
  for (const [at, { match, takes, scoreAt }] of tiers.entries()) {
    top.best();
    const floor = top.last?.score ?? -Infinity;
    if (waiting.size === 0 || tiers.slice(at).every(({ ceiling }) => ceiling < floor)) return;
    const matched = match === undefined ? waiting : waiting.intersection(matches.positionsWith(match));
    const taken = takes ? matched.filter(takes) : matched;
    waiting = waiting.difference(taken);
    taken.forEach((position) => {
      const score = scoreAt(position);
      if (top.last && compare(position, score, top.last) > 0) return;
      if (!after || compare(position, score, after) > 0)
        top.add({ id: ids.at(position), score, urn: urns.bytesAt(position) });
    });
  }
}

function addTemporary(top: Top<Ranked>, session: SqlSession, hits: Hits, { ranking, after }: ScoreRequest): void {
  const rows = session.temporaryRows<[number, number, Buffer]>(
    () => sql`d.id, ${scoreOf(session.schema, ranking)}, CAST(d.urn AS BLOB)`,
    hits,
  );
  for (const [id, score, urn] of rows)
    if (!after || (after.score - score || Buffer.compare(urn, after.urn)) > 0) top.add({ id, score, urn });
}
