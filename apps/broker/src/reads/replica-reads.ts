import { Failure, messageOf } from '#base/errors';
import { requireAccess, type Principal } from '#core/access';
import type { AspectSource, Graph, Search } from '#core/catalog';
import { isCorruption, type IndexReader, type Replica } from '#storage/sqlite';
import type { ReplicaKeeper } from '../follow/replica-manager.js';

export function replicaAspects(keeper: ReplicaKeeper): AspectSource {
  const read: Replica['readKeys'] = (from) => noticingDamage(keeper, () => keeper.replica.readKeys(from));
  return {
    aspects: (urns, aspectNames) => read((keys) => keys.aspects(urns, aspectNames)),
    aspectsUnder: (urnPrefix, aspectName, scope) => read((keys) => keys.aspectsUnder(urnPrefix, aspectName, scope)),
    points: (page) => read((keys) => keys.points(page)),
  };
}

export function replicaSearch(keeper: ReplicaKeeper): Search {
  return {
    search: queryOf(keeper, 'search'),
    autocomplete: queryOf(keeper, 'autocomplete'),
    browse: queryOf(keeper, 'browse'),
    summaries: queryOf(keeper, 'summaries'),
  };
}

export function replicaGraph(keeper: ReplicaKeeper): Graph {
  return {
    lineage: fromReadable(queryOf(keeper, 'lineage')),
    relationships: fromReadable(queryOf(keeper, 'relationships')),
    columnEdges: fromReadable(queryOf(keeper, 'columnEdges')),
    scrollEdges: queryOf(keeper, 'scrollEdges'),
    scrollPoints: queryOf(keeper, 'scrollPoints'),
  };
}

type Asking<Query, Answer> = (query: Query, principal: Principal) => Promise<Answer>;

function queryOf<Name extends keyof IndexReader>(
  keeper: ReplicaKeeper,
  name: Name,
): Asking<Parameters<IndexReader[Name]>[0], ReturnType<IndexReader[Name]>> {
  return (query, { readScope }) => noticingDamage(keeper, () => keeper.replica.query(name, query, readScope));
}

function fromReadable<Query extends { urn: string }, Answer>(ask: Asking<Query, Answer>): Asking<Query, Answer> {
  return async (query, principal) => {
    requireAccess(principal, 'READ', query.urn);
    return ask(query, principal);
  };
}

async function noticingDamage<Answer>(keeper: ReplicaKeeper, read: () => Promise<Answer>): Promise<Answer> {
  const file = keeper.replica.live;
  try {
    return await read();
  } catch (cause) {
    if (!isCorruption(cause)) throw cause;
    await keeper.discard(file, messageOf(cause));
    throw new Failure('unavailable', "this broker's replica was damaged and is being rebuilt: try again", { cause });
  }
}
