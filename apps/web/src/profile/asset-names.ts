import { entityTypeOf, partsOf } from '#base/urn';
import type { Place } from '#core/api';
import type { EntityView } from '../registry/entity-view.js';
import { guessName } from '../ui/names.js';

/** The names that take part in this profile, the primary one first. */
export function viewsOf(entity: EntityView): EntityView[] {
  const { urn, names = [urn], twins = [] } = entity;
  return names.flatMap((name) => [entity, ...twins].find((view) => view.urn === name) ?? []);
}

/** What tells a name from the asset's others: its platform, and its spelling if that is not enough. Nothing if it has no others. */
export function nameLabel(entity: EntityView, urn: string): string | undefined {
  const all = [entity, ...(entity.twins ?? [])];
  const view = all.find((each) => each.urn === urn);
  if (!view || all.length === 1) return undefined;
  const isShared = all.some((other) => other !== view && other.platform?.urn === view.platform?.urn);
  return [view.platform?.displayName, (isShared || !view.platform) && guessName(urn)].filter(Boolean).join(' ');
}

/** The labels of the names behind some places. Nothing if the asset has one name. */
export function placesLabel(entity: EntityView, places: readonly Place[]): string | undefined {
  const isColumn = (urn: string): boolean => urn !== entity.urn && entityTypeOf(urn) === 'schemaField';
  const names = new Set(places.map(({ urn }) => (isColumn(urn) ? (partsOf(urn)[0] ?? urn) : urn)));
  return [...names].flatMap((name) => nameLabel(entity, name) ?? []).join(', ') || undefined;
}
