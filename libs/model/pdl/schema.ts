import type { JsonObject } from '#base/json';

/** Schemas are plain JSON, so that a model can travel through the log. Named types refer to each other by full name. */
export type Type = PrimitiveType | Reference | ArrayType | MapType | UnionType;
export type NamedType = RecordType | EnumType | TyperefType | FixedType;

export const PRIMITIVE_NAMES = ['int', 'long', 'float', 'double', 'boolean', 'string', 'bytes', 'null'] as const;
export type PrimitiveName = (typeof PRIMITIVE_NAMES)[number];

export interface PrimitiveType {
  readonly kind: PrimitiveName;
}

export interface Reference {
  readonly kind: 'reference';
  readonly name: string;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly items: Type;
}

export interface MapType {
  readonly kind: 'map';
  readonly values: Type;
}

export interface UnionType {
  readonly kind: 'union';
  readonly members: readonly UnionMember[];
}

export interface UnionMember {
  /** What names this member in a value: its alias, else the full name or kind of its resolved type. */
  readonly key: string;
  readonly aliased?: true;
  readonly type: Type;
}

export interface Documented {
  readonly doc?: string;
  /** The `@` annotations. */
  readonly properties?: JsonObject;
}

export interface Field extends Documented {
  readonly name: string;
  readonly type: Type;
  readonly optional?: true;
  readonly default?: JsonObject[string];
}

export interface RecordType extends Documented {
  readonly kind: 'record';
  /** The full name, such as `com.linkedin.common.Status`. */
  readonly name: string;
  /** Included fields first, then its own. */
  readonly fields: readonly Field[];
}

export interface EnumType extends Documented {
  readonly kind: 'enum';
  readonly name: string;
  readonly symbols: readonly (Documented & { readonly name: string })[];
}

export interface TyperefType extends Documented {
  readonly kind: 'typeref';
  readonly name: string;
  readonly target: Type;
}

export interface FixedType extends Documented {
  readonly kind: 'fixed';
  readonly name: string;
  readonly size: number;
}
