import type { Principal } from '#core/access';

/** Makes whoever signs in a user of the catalog, whom others can find and name as an owner. */
export abstract class SignIns {
  /** Needs no grant: it creates only the caller's own entity, and changes none that exists. */
  abstract record(principal: Principal): Promise<void>;
}
