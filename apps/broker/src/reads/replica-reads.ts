import { Failure, messageOf } from '#base/errors';
import { assetOf } from '#base/urn';
import { requirePermitted, type Principal } from '#core/access';
import type { AspectSource, Graph, Search } from '#core/catalog';
import { isCorruption, type IndexReader, type Replica } from '#storage/sqlite';
import type { Settings } from '#server/settings';
import type { ReplicaManager } from '../follow/replica-manager.js';
import type { SearchStore } from '../search/search-store.js';

export function replicaAspects(manager: ReplicaManager): AspectSource {
  const read: Replica['readKeys'] = (from) => noticingDamage(manager, () => manager.replica.readKeys(from));
  return {
    aspects: (urns, aspectNames) => read((keys) => keys.aspects(urns, aspectNames)),
    logged: (urns, aspectNames) => read((keys) => keys.logged(urns, aspectNames)),
    aspectsUnder: (urnPrefix, aspectName, scope) => read((keys) => keys.aspectsUnder(urnPrefix, aspectName, scope)),
    points: (page) => read((keys) => keys.points(page)),
  };
}

export function replicaSearch(manager: ReplicaManager, { queryTimeout }: Settings, store: SearchStore): Search {
  return {
    search: store.queryOf('search'),
    autocomplete: store.queryOf('autocomplete'),
    browse: store.queryOf('browse'),
    assetNames: queryOf(manager, 'assetNames', queryTimeout),
    summaries: queryOf(manager, 'summaries', queryTimeout),
  };
}

export function replicaGraph(manager: ReplicaManager, { queryTimeout }: Settings): Graph {
  const values = replicaAspects(manager);
  return {
    lineage: fromReadable(values, queryOf(manager, 'lineage', queryTimeout)),
    impact: fromReadable(values, queryOf(manager, 'impact', queryTimeout), assetOf),
    relationships: fromReadable(values, queryOf(manager, 'relationships', queryTimeout)),
    columnEdges: fromReadable(values, queryOf(manager, 'columnEdges', queryTimeout)),
    scrollEdges: queryOf(manager, 'scrollEdges', queryTimeout),
    scrollPoints: queryOf(manager, 'scrollPoints', queryTimeout),
  };
}

type Asking<Query, Answer> = (query: Query, principal: Principal) => Promise<Answer>;

export function queryOf<Name extends keyof IndexReader>(
  manager: ReplicaManager,
  name: Name,
  timeoutMs: number,
): Asking<Parameters<IndexReader[Name]>[0], ReturnType<IndexReader[Name]>> {
  return (query, { readScope, signal }) =>
    noticingDamage(manager, () => manager.replica.query(name, query, readScope, { signal, timeoutMs }));
}

function fromReadable<Query extends { urn: string }, Answer>(
  values: AspectSource,
  ask: Asking<Query, Answer>,
  subjectOf = (urn: string): string => urn,
): Asking<Query, Answer> {
  return async (query, principal) => {
    await requirePermitted(principal, 'READ', [subjectOf(query.urn)], values);
    return ask(query, principal);
  };
}

async function noticingDamage<Answer>(manager: ReplicaManager, read: () => Promise<Answer>): Promise<Answer> {
  const file = manager.replica.live;
  try {
    return await read();
  } catch (cause) {
    if (!isCorruption(cause)) throw cause;
    await manager.discard(file, messageOf(cause));
    throw new Failure('unavailable', "this broker's replica was damaged and is being rebuilt: try again", { cause });
  }
}
