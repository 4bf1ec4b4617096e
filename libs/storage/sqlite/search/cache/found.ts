import type { Hits } from '#core/search';
import type { SqlSession } from '../session.js';
import { sql } from '../sql.js';
import { ASSET, MERGED } from '../tables.js';
import { GONE, NO_CLUSTER, PAIR, type CachedDocuments } from './documents.js';
import type { Matches } from './matches.js';

/** Some hits, as positions in the cache. Those in the temporary tables are not among them. */
export interface Found {
  readonly matches: Matches;
  readonly positions: Uint32Array;
}

type Test = (position: number) => boolean;

/** What `SqlSession.select` finds. Unless a condition needs more than the cache has, it reads no row. */
export function find(session: SqlSession, matches: Matches, hits: Hits): Found {
  const { documents } = matches;
  const tests = [shownTest(session, documents, hits)];
  for (const condition of hits.conditions) {
    if (condition.kind !== 'removed')
      return { matches, positions: matches.positionsIn(session.select(sql`d.id`, hits)) };
    const [{ values }, wanted] = [documents.removed, Number(condition.is)];
    tests.push((position) => values[position] === wanted);
  }
  if (session.scope) tests.push(documents.admittedIn('urns', session.scope));
  return { matches, positions: tests.reduce(keepIf, matches.positionsWith(hits.match).slice()) };
}

/** Names, or the documents that stand for the caller's assets. */
function shownTest(session: SqlSession, documents: CachedDocuments, { merged }: Hits): Test {
  const { roles, clusters, partners } = documents;
  const groups = merged && session.assetsOf(merged).groups;
  if (!groups) {
    const [{ values }, hidden] = [roles, merged ? MERGED : ASSET];
    return (position) => values[position] !== hidden && values[position] !== GONE;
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
  for (let at = 0; at < positions.length; at++) {
    const position = positions[at] ?? 0;
    if (test(position)) positions[kept++] = position;
  }
  return positions.subarray(0, kept);
}
