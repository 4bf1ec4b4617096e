import { entityTypeOf } from '#base/urn';
import type { Model } from '#model/registry';
import { hasLineage } from '#core/indexing';

/** The filter that finds the assets which carry an entity of this type, or lie in it. */
const FILTERS = new Map([
  ['container', 'within'],
  ['corpGroup', 'owner'],
  ['corpuser', 'owner'],
  ['dataPlatform', 'platform'],
  ['dataProduct', 'dataProduct'],
  ['domain', 'within'],
  ['glossaryNode', 'within'],
  ['glossaryTerm', 'term'],
  ['tag', 'tag'],
]);

/** What to say of an entity whose type takes no part in lineage, where "0 assets" would pass for "nothing depends on it". */
export function whyNoLineage(model: Model, urn: string): string | undefined {
  const type = entityTypeOf(urn);
  if (hasLineage(model, type)) return undefined;
  const filter = FILTERS.get(type);
  const advice = filter
    ? `To list the assets that have it, call find_assets with the filter \`${filter}:${urn}\`.`
    : 'Ask about a table, job, chart or dashboard that it concerns: find_assets finds them.';
  return `An entity of type ${type} has no lineage, so what depends on it cannot be followed. ${advice}`;
}
