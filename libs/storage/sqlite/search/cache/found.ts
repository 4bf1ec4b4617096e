import { EVERYTHING, textOf, type Hits, type Match } from '#core/search';
import { interruptible } from '../../interrupt.js';
import type { SqlSession } from '../session.js';
import { sql, Sql } from '../sql.js';
import { ASSET, MERGED } from '../tables.js';
import { GONE, NO_CLUSTER, PAIR, type CachedDocuments } from './documents.js';

/** Some hits, as positions in the cache. Those in the temporary tables are not among them. */
export interface Found {
  readonly documents: CachedDocuments;
  readonly positions: Uint32Array;
}

type Test = (position: number) => boolean;

const INTERRUPTIBLE = new Sql(interruptible('rowid', 'search_not_interrupted'));

/** What `SqlSession.select` finds. Unless a condition needs more than the cache has, it reads no row. */
export function find(session: SqlSession, documents: CachedDocuments, hits: Hits): Found {
  const tests = [shownTest(session, documents, hits)];
  for (const condition of hits.conditions) {
    if (condition.kind !== 'removed')
      return { documents, positions: positionsIn(session, documents, session.select(sql`d.id`, hits)) };
    tests.push((position) => documents.removed.at(position) === Number(condition.is));
  }
  if (session.scope) tests.push(documents.admittedIn('urns', session.scope));
  return { documents, positions: tests.reduce(keepIf, positionsWith(session, documents, hits.match)) };
}

/** Every document that has the match, whoever may read it, and some that are gone. */
export function positionsWith(session: SqlSession, documents: CachedDocuments, match: Match): Uint32Array {
  if (match === EVERYTHING) return new Uint32Array(documents.size).map((_, position) => position);
  const ids = sql`SELECT rowid AS id FROM search_postings WHERE search_postings MATCH ${textOf(match)} AND ${INTERRUPTIBLE}`;
  return positionsIn(session, documents, ids);
}

function positionsIn(session: SqlSession, documents: CachedDocuments, ids: Sql): Uint32Array {
  const [list = '[]'] = session.column<string>(sql`SELECT json_group_array(id) FROM (${ids})`);
  return documents.positionsOf(JSON.parse(list) as number[]);
}

/** Names, or the documents that stand for the caller's assets. */
function shownTest(session: SqlSession, documents: CachedDocuments, { merged }: Hits): Test {
  const { roles, clusters, partners } = documents;
  const groups = merged && session.assetsOf(merged).groups;
  if (!groups) {
    const hidden = merged ? MERGED : ASSET;
    return (position) => roles.at(position) !== hidden && roles.at(position) !== GONE;
  }
  const mayReadTwin = session.scope ? documents.admittedIn('partners', session.scope) : () => true;
  return (position) => {
    const cluster = clusters.at(position);
    if (cluster === NO_CLUSTER) return roles.at(position) !== GONE;
    return cluster === PAIR
      ? mayReadTwin(position) === (roles.at(position) === ASSET)
      : groups.has(partners.at(position));
  };
}

/** In place, which is several times faster than `filter`. */
function keepIf(positions: Uint32Array, test: Test): Uint32Array {
  let kept = 0;
  for (const position of positions) if (test(position)) positions[kept++] = position;
  return positions.subarray(0, kept);
}
