import { COLUMN_TYPE } from '#base/urn';
import type { Model } from '#model/registry';
import type { Slot } from '#core/events';
import type { StateView } from './stored-state.js';

/**
 * What goes with an entity that is deleted: the aspects of its columns' entities, their keys last. Otherwise a new table of the
 * same name would inherit them.
 */
export function liveColumnSlots(model: Model, state: StateView, urn: string): Slot[] {
  const keyName = model.entity(COLUMN_TYPE)?.keyAspect.name;
  const isKey = ({ aspectName }: Slot): number => Number(aspectName === keyName);
  return state
    .columnSlotsOf(urn)
    .filter(({ value }) => value !== null)
    .sort((a, b) => isKey(a) - isKey(b) || a.sequence - b.sequence);
}
