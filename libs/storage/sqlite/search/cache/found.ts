import type { Condition, Hits } from '#core/search';
import type { SqlSession } from '../session.js';
import { sql } from '../sql.js';
import { ASSET, MERGED } from '../tables.js';
import { GONE, NO_CLUSTER, PAIR, type CachedDocuments } from './documents.js';
import type { Matches } from './matches.js';
import type { PositionSet } from './position-set.js';

/** Some hits, as positions in the cache. Those in the temporary tables are not among them. */
export interface Found {
  readonly matches: Matches;
  readonly positions: PositionSet;
}

type Narrowing = (positions: PositionSet) => PositionSet;

/** What `SqlSession.select` finds. Unless a condition needs more than the cache has, it reads no row. */
export function find(session: SqlSession, matches: Matches, hits: Hits): Found {
  const { documents } = matches;
  const steps = hits.conditions.flatMap((condition) => narrowingOf(documents, condition) ?? []);
  if (steps.length < hits.conditions.length)
    return { matches, positions: matches.positionsIn(session.select(sql`d.id`, hits)) };
  const met = steps.reduce((positions, step) => step(positions), matches.positionsWith(hits.match));
  const shown = shownAmong(session, documents, hits, met.difference(documents.withRole(GONE)));
  return { matches, positions: session.scope ? shown.filter(documents.admittedIn('urns', session.scope)) : shown };
}

function narrowingOf(documents: CachedDocuments, condition: Condition): Narrowing | undefined {
  const { removed } = documents;
  if (condition.kind === 'removed')
    return (set) => (condition.is ? set.intersection(removed) : set.difference(removed));
  if (condition.kind !== 'notOfType') return undefined;
  const unwanted = condition.types.flatMap((type) => documents.byType.get(type) ?? []);
  return (set) => unwanted.reduce((rest, ofType) => rest.difference(ofType), set);
}

/** Names, or the documents that stand for the caller's assets. */
function shownAmong(session: SqlSession, documents: CachedDocuments, { merged }: Hits, live: PositionSet): PositionSet {
  const groups = merged && session.assetsOf(merged).groups;
  if (!groups) return live.difference(documents.withRole(merged ? MERGED : ASSET));
  const { clusters, partners } = documents;
  const assets = documents.withRole(ASSET);
  const mayReadTwin = session.scope ? documents.admittedIn('partners', session.scope) : () => true;
  return live.filter((position) => {
    const cluster = clusters.at(position);
    if (cluster === NO_CLUSTER) return true;
    return cluster === PAIR ? mayReadTwin(position) === assets.has(position) : groups.has(partners.at(position));
  });
}
