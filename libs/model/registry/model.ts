import type { Problem, Result } from '#base/errors';
import type { Json, JsonObject } from '#base/json';
import type { Urn } from '#base/urn';
import type { NamedType, RecordType, Reference, Type, TyperefType } from '#model/pdl';

/** A model as plain JSON. This is what the log holds, so its shape is a stored format. */
export interface ModelDefinition {
  readonly format: 1;
  readonly registries: readonly RegistryInfo[];
  readonly types: readonly NamedType[];
  readonly entities: readonly EntityDefinition[];
  /** The full name of each aspect's record, by aspect name. */
  readonly aspects: Readonly<Record<string, string>>;
  readonly plugins: readonly PluginEntry[];
  /** The setting `--keep`, unless it is the default. It is logged with the model, since it too decides what a write does. */
  readonly keep?: 'sources' | 'nothing';
}

export interface RegistryInfo {
  readonly id: string;
  readonly version: string;
  readonly builtIn: boolean;
}

export interface EntityDefinition {
  readonly name: string;
  readonly doc?: string;
  readonly category?: string;
  readonly keyAspect: string;
  readonly aspects: readonly string[];
}

export type PluginKind = 'validator' | 'mutator' | 'mcpSideEffect' | 'mclSideEffect' | 'check';

/** What an entry of `checks:` has beside its name. */
export interface CheckDefinition {
  readonly description: string;
  /** A search for the assets that it is about. */
  readonly for: string;
  /** A search that they must match. A check has either this or a file. */
  readonly must?: string;
}

/** One enabled entry of a registry's `plugins:` section. */
export interface PluginEntry {
  readonly kind: PluginKind;
  /** The entry's `className`: a built-in plugin such as `range`, or the name of a plugin that `file` exports. A check's `name`. */
  readonly name: string;
  readonly registryId: string;
  /** The entry's `file`, relative to its entity-registry.yml. Absent for a built-in plugin. */
  readonly file?: string;
  /** A hash of that file and the code in its folder, so that saving new code changes the model. */
  readonly codeHash?: string;
  /** Upper-case change types, or `*`. */
  readonly operations: readonly string[];
  /** Each matches as a pair; either side may be `*`. */
  readonly targets: readonly { readonly entityName: string; readonly aspectName: string }[];
  readonly options: JsonObject;
  readonly check?: CheckDefinition;
}

/** A definition compiled for use. Immutable. */
export interface Model {
  readonly definition: ModelDefinition;
  /** Equal for equal definitions. */
  readonly fingerprint: string;
  readonly entities: ReadonlyMap<string, EntitySpec>;
  readonly aspects: ReadonlyMap<string, AspectSpec>;
  /** Looks up an entity type, ignoring case. */
  entity(name: string): EntitySpec | undefined;
  /** Looks up an aspect by the full name of its record, as legacy snapshots name it. */
  aspectOfRecord(recordName: string): AspectSpec | undefined;
  /** Follows references and typerefs to what holds the data. */
  resolve(type: Type): ResolvedType;
  /** Whether values of this type are URNs: it passes through a typeref whose name ends in `Urn`. */
  isUrn(type: Type): boolean;
}

export type ResolvedType = Exclude<Type, Reference> | Exclude<NamedType, TyperefType>;

export interface EntitySpec {
  readonly name: string;
  readonly doc?: string;
  readonly category?: string;
  readonly keyAspect: AspectSpec;
  /** The key aspect too. */
  readonly aspects: ReadonlyMap<string, AspectSpec>;
  /** The key aspect's value for a URN of this type. Refuses parts that do not fit the key. */
  keyOf(urn: Urn): Result<JsonObject>;
  urnOf(key: JsonObject): Result<string>;
}

export interface AspectSpec {
  readonly name: string;
  readonly record: RecordType;
  readonly timeseries: boolean;
  /** `@Aspect.clockField`: the aspect's versions are rising epoch milliseconds, and this long field repeats them. */
  readonly clockField?: string;
  readonly searchFields: readonly SearchField[];
  readonly relationships: readonly RelationshipField[];
  readonly urnRules: readonly UrnRule[];
  /** Checks a value against the schema, the URNs in it included. Never changes or throws on its input. */
  check(value: Json): CheckedValue;
}

export interface CheckedValue {
  /** What to store: nulls dropped from records and maps, Avro-style unions rewritten, unknown fields kept. */
  readonly value: JsonObject;
  readonly problems: readonly Problem[];
  readonly warnings: readonly Problem[];
}

/** A leaf of an aspect that an annotation applies to. */
export interface Leaf {
  /** Field names, union member keys, `*` and `$key`. */
  readonly path: readonly string[];
  /** The values at that path in document order, with schema defaults standing in for absent fields. */
  valuesIn(aspect: JsonObject): Json[];
}

export type SearchFieldType =
  | 'KEYWORD'
  | 'TEXT'
  | 'TEXT_PARTIAL'
  | 'WORD_GRAM'
  | 'URN'
  | 'URN_PARTIAL'
  | 'BOOLEAN'
  | 'COUNT'
  | 'DATETIME'
  | 'DOUBLE'
  | 'BROWSE_PATH'
  | 'BROWSE_PATH_V2'
  | 'OBJECT'
  | 'MAP_ARRAY';

/** A `@Searchable` leaf with its defaults filled in. An annotated map yields `key=value` strings. */
export interface SearchField extends Leaf {
  readonly fieldName: string;
  readonly fieldType: SearchFieldType;
  /** Its values are the entries of a map, as `key=value`. */
  readonly isMap: boolean;
  readonly aliases: readonly string[];
  readonly queryByDefault: boolean;
  readonly boostScore: number;
  readonly enableAutocomplete: boolean;
  readonly addToFilters: boolean;
  readonly filterName: string;
  readonly hasValuesFieldName?: string;
  readonly numValuesFieldName?: string;
  readonly addHasValuesToFilters: boolean;
  readonly hasValuesFilterName?: string;
  readonly weightsPerFieldValue?: Readonly<Record<string, number>>;
}

/** A `@Relationship` leaf. Each value is the target of an edge from the aspect's entity. */
export interface RelationshipField extends Leaf {
  readonly name: string;
  readonly entityTypes: readonly string[];
  readonly isLineage: boolean;
  readonly isUpstream: boolean;
  /** Its values pair with the edges by position, if both lists are equally long. */
  readonly via?: Leaf;
}

/** A `@UrnValidation` leaf. */
export interface UrnRule extends Leaf {
  readonly strict: boolean;
  readonly exist: boolean;
  readonly entityTypes: readonly string[];
}
