import type { NamedType } from './schema.js';
import type { Location } from './source.js';

/** A use of a type's name. */
export interface Mention {
  /** The full name. */
  readonly name: string;
  readonly location: Location;
}

/**
 * A named type as one file states it. Until `link` has seen the other files, a record lacks its included fields,
 * and the key of a union member without an alias is empty.
 */
export interface Declaration {
  readonly type: NamedType;
  readonly location: Location;
  readonly includes: readonly Mention[];
  /** Every name that must resolve, the included ones too. An import that nothing uses is not among them. */
  readonly mentions: readonly Mention[];
  /** Where each field or enum symbol is. */
  readonly members: ReadonlyMap<string, Location>;
}

/** How deep types and annotation values may nest in one file. */
export const MAX_NESTING = 64;
