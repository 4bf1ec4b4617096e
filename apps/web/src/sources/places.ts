import type { Place } from '#core/api';
import { viewsOf } from '../profile/asset-names.js';
import type { EntityView } from '../registry/entity-view.js';

/** Where the names that the page shows store this aspect. */
export function placesOf(entity: EntityView, aspect: string): Place[] {
  return viewsOf(entity).flatMap(({ urn, aspects }) => (aspects.has(aspect) ? { urn, aspect } : []));
}
