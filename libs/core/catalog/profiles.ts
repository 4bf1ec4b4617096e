import type { Principal } from '#core/access';
import type { AssetProfile, Moment } from '#core/api';

export interface ProfileQuery {
  /** Any name of the asset. */
  readonly urn: string;
  /** The asset as it was then. Assertions and `schemaField` entities that have since been deleted are missing. */
  readonly asOf?: Moment;
  /** Without it, only this name takes part. */
  readonly merge: boolean;
  /** Answers even if no name exists: assertions may still refer to it. */
  readonly allowMissing?: boolean;
}

export abstract class Profiles {
  /** Throws without `READ` on this name. Other names that the caller may not read take no part, and read mutators apply. */
  abstract profile(query: ProfileQuery, principal: Principal): Promise<AssetProfile>;
}
