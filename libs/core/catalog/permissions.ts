import { ACTIONS, type Action, type Principal } from '#core/access';
import type { Catalog } from './catalog.js';

/** What a caller may do with one entity, for showing to itself. The answer sees every earlier write. */
export abstract class Permissions {
  abstract actionsOn(principal: Principal, urn: string): Promise<readonly Action[]>;
}

/** For a catalog that is up to date. */
export function permissionsIn(catalog: Catalog): Permissions {
  return {
    async actionsOn(principal, urn) {
      const found = await Promise.all(ACTIONS.map((action) => catalog.permitted(principal, action, [urn])));
      return ACTIONS.filter((_, at) => found[at]?.length);
    },
  };
}
