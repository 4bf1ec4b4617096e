import { guessName } from '../ui/names.js';
import type { EntityView } from './entity-view.js';

/** A table that only dbt has described has no name but its URN's, so it goes by its model's, as it does in search. */
export function assetTitle(own: EntityView, twins: readonly EntityView[]): string {
  return ([own, ...twins].find(({ urn, name }) => name !== guessName(urn) || !name.includes('.')) ?? own).name;
}
