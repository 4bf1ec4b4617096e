import type { ReadScope } from '#core/access';
import type { StoredAspect } from '#core/events';

export interface PointPage {
  readonly urn: string;
  readonly aspectName: string;
  /** Point ids with `from <= id < before`. */
  readonly from: string;
  readonly before: string;
  readonly limit: number;
}

/** Current values by key, as stored. Postgres answers on a coordinator and the replica on a broker. Only `Catalog` calls it. */
export abstract class AspectSource {
  /** The versioned aspects of these entities: those named, or all. In any order. */
  abstract aspects(urns: readonly string[], aspectNames?: readonly string[]): Promise<StoredAspect[]>;

  /** The same, without what a plugin derived on a broker. */
  logged(urns: readonly string[], aspectNames: readonly string[]): Promise<StoredAspect[]> {
    return this.aspects(urns, aspectNames);
  }

  /** One versioned aspect of every entity in scope whose URN starts with the prefix. In any order. */
  abstract aspectsUnder(urnPrefix: string, aspectName: string, scope: ReadScope): Promise<StoredAspect[]>;

  /** By falling point id, which is newest first. */
  abstract points(page: PointPage): Promise<StoredAspect[]>;
}
