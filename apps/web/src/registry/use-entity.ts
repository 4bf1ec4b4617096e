import { queryOptions, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { useCallback } from 'react';
import { entityTypeOf } from '#base/urn';
import { useAddress } from '../address.js';
import { fetchBatched, fetchEntity, type EntityData } from '../api/entities.js';
import { guessName } from '../ui/names.js';
import { assetTitle } from './asset-title.js';
import { useRegistry, type EntityRegistry } from './entity-registry.js';
import type { EntityView } from './entity-view.js';

/** While another moment of the same entity loads, the last one stays, so that moving through time does not flicker. */
export function useEntity(urn: string, asOf: string | undefined): UseQueryResult<EntityView> {
  const registry = useRegistry();
  const merge = !useShowsOneName();
  return useQuery({
    queryKey: ['entity', urn, asOf, merge],
    queryFn: () => fetchEntity(urn, asOf, merge),
    select: useCallback((data: EntityData) => viewOf(registry, data), [registry]),
    placeholderData: (previous, query) => (query?.queryKey[1] === urn ? previous : undefined),
  });
}

/** Whether the profile shows only what the name in its address states, and not the whole asset. */
export function useShowsOneName(): boolean {
  return useAddress().get('merge') === 'false';
}

function viewOf(registry: EntityRegistry, data: EntityData): EntityView {
  const view = registry.get(entityTypeOf(data.urn)).map(data);
  const twins = data.twins?.map((twin) => viewOf(registry, twin));
  const merged = twins?.filter(({ urn }) => view.names?.includes(urn)) ?? [];
  return { ...view, name: assetTitle(view, merged), twins };
}

export function previewQuery(
  registry: EntityRegistry,
  urn: string,
): UseQueryOptions<EntityView, Error, EntityView, string[]> {
  const { map, previewAspects } = registry.get(entityTypeOf(urn));
  return queryOptions({
    queryKey: ['preview', urn],
    queryFn: async () => map((await fetchBatched(urn, previewAspects)) ?? fromUrn(urn)),
  });
}

/** Never waits: until the entity has loaded, or if it has a `failure`, it is what its URN and `name` tell. */
export function usePreview(urn: string, name?: string): EntityView {
  const registry = useRegistry();
  const { data, error } = useQuery(previewQuery(registry, urn));
  return data ?? { ...registry.get(entityTypeOf(urn)).map(fromUrn(urn, name)), failure: error ?? undefined };
}

function fromUrn(urn: string, displayName = guessName(urn)): EntityData {
  return { urn, exists: true, displayName, platform: null, aspects: [] };
}
