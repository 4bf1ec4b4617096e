import { useInfiniteQuery, useQuery, type UseQueryResult } from '@tanstack/react-query';
import DataLoader from 'dataloader';
import type { JsonObject } from '#base/json';
import type { AssetProfile } from '#core/api';
import { call, graphql } from './http.js';
import { flattened, type Paged } from './paged.js';

/** An entity as GraphQL gives it. Only the registry's mappings read it. */
export interface EntityData {
  readonly urn: string;
  readonly exists: boolean;
  readonly displayName: string;
  readonly platform: { readonly urn: string; readonly displayName: string } | null;
  readonly aspects: readonly { readonly name: string; readonly value: JsonObject }[];
  /** What all names of its asset say together. A preview does without. */
  readonly asset?: AssetProfile;
  /** Those other names. */
  readonly twins?: readonly EntityData[];
}

const FIELDS = 'urn exists displayName platform { urn displayName } aspects(names: $aspects) { name value }';

/** All that a profile shows. With `merge` off, the other names are still given, but take no part in `asset`. */
export async function fetchEntity(urn: string, asOf?: string, merge = true): Promise<EntityData> {
  const fetchAsset = (merge: boolean): Promise<AssetProfile> =>
    call('GET /api/v1/assets/:urn', { urn, asOf, merge, allowMissing: true });
  const [own, whole, alone] = await Promise.all([fetchName(urn, asOf), fetchAsset(true), merge || fetchAsset(false)]);
  const twins = await Promise.all(whole.names.filter((name) => name !== own.urn).map((name) => fetchName(name, asOf)));
  return { ...own, asset: alone === true ? whole : alone, twins };
}

async function fetchName(urn: string, asOf: string | undefined): Promise<EntityData> {
  const query = `query ($urn: String!, $asOf: String, $aspects: [String!]) { entity(urn: $urn, asOf: $asOf) { ${FIELDS} } }`;
  return (await graphql<{ entity: EntityData }>(query, { urn, asOf })).entity;
}

const loaders = new Map<string, DataLoader<string, EntityData | null>>();

/** Some aspects of an entity, or all. Everything that one render asks for goes out together. */
export function fetchBatched(urn: string, aspects: readonly string[] | undefined): Promise<EntityData | null> {
  const query = `query ($urns: [String!]!, $aspects: [String!]) { entities(urns: $urns) { ${FIELDS} } }`;
  const key = aspects?.join() ?? '*';
  const loader =
    loaders.get(key) ??
    new DataLoader(
      async (urns: readonly string[]) =>
        (await graphql<{ entities: (EntityData | null)[] }>(query, { urns, aspects })).entities,
      { cache: false, maxBatchSize: 500, batchScheduleFn: (run) => setTimeout(run) },
    );
  loaders.set(key, loader);
  return loader.load(urn);
}

/** The names of many entities, by URN. A chart's URN, for one, says nothing of its title. */
export function useNames(urns: readonly string[]): UseQueryResult<ReadonlyMap<string, string>> {
  const named = async (urn: string): Promise<[string, string]> => [
    urn,
    (await fetchBatched(urn, []))?.displayName ?? '',
  ];
  return useQuery({
    queryKey: ['names', urns],
    queryFn: async () => new Map(await Promise.all([...new Set(urns)].map(named))),
    enabled: urns.length > 0,
  });
}

export interface Relation {
  /** Relationship names. Without it, all. */
  readonly types?: readonly string[];
  readonly direction: 'INCOMING' | 'OUTGOING';
}

export interface Related {
  readonly type: string;
  readonly entity: { readonly urn: string };
}

const RELATED = `query ($urn: String!, $input: RelationshipsInput!) {
  entity(urn: $urn) { relationships(input: $input) { start count total relationships { type entity { urn } } } }
}`;

export function useRelated(urn: string, relation: Relation): Paged<Related> {
  type Page = { start: number; count: number; total: number; relationships: Related[] };
  const query = useInfiniteQuery({
    queryKey: ['related', urn, relation],
    queryFn: async ({ pageParam: start }) => {
      const input = { ...relation, start, count: 50 };
      return (await graphql<{ entity: { relationships: Page } }>(RELATED, { urn, input })).entity.relationships;
    },
    initialPageParam: 0,
    getNextPageParam: ({ start, count, total }) => (count > 0 && start + count < total ? start + count : undefined),
  });
  return flattened(query, (page) => page.relationships);
}
