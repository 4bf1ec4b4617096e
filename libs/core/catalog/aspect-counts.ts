import type { Principal } from '#core/access';

export abstract class AspectCounts {
  /** How many of the entities that the caller may read have the aspect now. `urnLike` is a pattern of SQL's `LIKE`. */
  abstract count(principal: Principal, aspectName: string, urnLike?: string): Promise<number>;
}
