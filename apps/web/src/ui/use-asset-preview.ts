import { useQueries } from '@tanstack/react-query';
import { useRegistry } from '../registry/entity-registry.js';
import type { EntityView } from '../registry/entity-view.js';
import { previewQuery, usePreview } from '../registry/use-entity.js';

/** The preview of one name of an asset, with what its other `names` add. They are its `twins`. */
export function useAssetPreview(urn: string, names: readonly string[] = [], name?: string): EntityView {
  const registry = useRegistry();
  const own = usePreview(urn, name);
  const lookups = useQueries({
    queries: names.filter((each) => each !== urn).map((each) => previewQuery(registry, each)),
  });
  const twins = lookups.flatMap(({ data }) => data ?? []);
  const views = [own, ...twins];
  return {
    ...own,
    twins,
    failure: own.failure ?? lookups.find(({ error }) => error)?.error ?? undefined,
    description: views.find(({ description }) => description)?.description,
    deprecation: views.find(({ deprecation }) => deprecation)?.deprecation,
    tags: views.flatMap(({ tags }) => tags),
    terms: views.flatMap(({ terms }) => terms),
    domains: views.flatMap(({ domains }) => domains),
    structuredProperties: views.flatMap(({ structuredProperties }) => structuredProperties),
  };
}
