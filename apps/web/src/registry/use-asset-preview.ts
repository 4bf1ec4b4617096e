import { useQueries } from '@tanstack/react-query';
import { statementsOf } from '#core/profile';
import { assetTitle } from './asset-title.js';
import { useRegistry } from './entity-registry.js';
import type { EntityView } from './entity-view.js';
import { previewQuery, usePreview } from './use-entity.js';

/** The preview of one name of an asset, with what its other `names` add. They are its `twins`. */
export function useAssetPreview(urn: string, names: readonly string[] = [], name?: string): EntityView {
  const registry = useRegistry();
  const own = usePreview(urn, name);
  const lookups = useQueries({
    queries: names.filter((each) => each !== urn).map((each) => previewQuery(registry, each)),
  });
  const twins = lookups.flatMap(({ data }) => data ?? []);
  if (lookups.length === 0) return own;
  const { description, ...stated } = statementsOf(
    [own, ...twins].map(({ urn, aspects }) => ({ urn, aspects: Object.fromEntries(aspects) })),
  );
  return {
    ...own,
    ...stated,
    twins,
    name: assetTitle(own, twins),
    failure: own.failure ?? lookups.find(({ error }) => error)?.error ?? undefined,
    description: description?.text,
    describedIn: description?.from,
  };
}
