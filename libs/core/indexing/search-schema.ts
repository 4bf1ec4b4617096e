import { appendTo } from '#base/multimap';
import type { AspectSpec, CheckDefinition, EntitySpec, Model, RelationshipField, SearchField } from '#model/registry';
import { COLUMN_CHANNEL, prefixChannel, wordChannel, type Channel } from './channels.js';
import { FIELD_PATHS } from './column-notes.js';
import { PROPERTIES } from './property-values.js';

/**
 * How a filter finds a whole value. `words`: by its words, which narrow the documents to test. `keys`: by a key of its own.
 * `looseKeys`: also by a key of what a person would type for it. `none`: only by testing documents.
 */
export type Lookup = 'words' | 'keys' | 'looseKeys' | 'none';

/** One `@Searchable` leaf of one entity type. */
export interface Source {
  readonly aspectName: string;
  readonly leaf: SearchField;
  readonly words?: Channel;
  readonly prefixes?: Channel;
  readonly lookup: Lookup;
  /** Its values are names of the entity, and the lowest rank is the one shown. */
  readonly nameRank?: number;
}

export interface EntitySchema {
  readonly sources: readonly Source[];
  /** The facets that it is counted in, each with the fields that a filter on it looks at, so that the two agree. */
  readonly facets: ReadonlyMap<string, readonly string[]>;
  /** From 0 to 1. Among equal matches, types that can carry more aspects come first: tables before their tags. */
  readonly prior: number;
}

/** What all leaves of one field name have in common. */
export interface FieldInfo {
  readonly name: string;
  kind: 'text' | 'number' | 'urn' | 'flag' | 'path';
  /** Its label, if it is a default facet. */
  facet?: string;
  searched: boolean;
  readonly lookups: Set<Lookup>;
  /** It names the entity's parent, by an `IsPartOf` relationship. */
  parent: boolean;
  /** The entity types that it may refer to, if a relationship says so. */
  readonly targets: Set<string>;
  /** Its values are entries, as `key=value`. */
  isMap?: boolean;
  /** Of a structured property, as its definition names it: `string`, `rich_text`, `number`, `date` or `urn`. */
  readonly valueType?: string;
}

/** A `@Searchable` leaf of a timeseries aspect. */
export interface PointField {
  readonly entityType: string;
  readonly aspectName: string;
  readonly path: readonly string[];
  /** The field only says that the leaf has a value. */
  readonly isFlag: boolean;
}

export interface DeclaredCheck extends CheckDefinition {
  readonly name: string;
}

/** The model's `@Searchable` annotations, arranged for indexing and for queries. */
export interface SearchSchema {
  readonly entities: ReadonlyMap<string, EntitySchema>;
  readonly fields: ReadonlyMap<string, FieldInfo>;
  /** The fields that each of `fieldNameAliases` stands for. */
  readonly aliases: ReadonlyMap<string, readonly string[]>;
  readonly channels: readonly Channel[];
  /** No document holds these. A query reads them from an entity's newest points. */
  readonly pointFields: ReadonlyMap<string, readonly PointField[]>;
  readonly checks: readonly DeclaredCheck[];
  /** Whether a user's mutator may make an aspect read otherwise than it is stored. */
  isMutated(entityType: string, aspectName: string): boolean;
}

export const URN = 'urn';
export const ENTITY_TYPE = '_entityType';
export const ENTITY_NAME = '_entityName';
/** Where browsing shows the entity: a JSON array of its platform and the steps below that. */
export const PLACE = '_place';
export const PLATFORM = 'platform';
export const REMOVED = 'removed';
/** A filter for everything below a domain, a container or a glossary node. */
export const WITHIN = 'within';

/** The fields that take values from other entities, each with its kind and the type that it refers to. */
const RELATED_FIELDS = {
  dataProduct: ['urn', 'dataProduct'],
  failingAssertions: ['urn'],
  hasFailingAssertions: ['flag'],
  activeIncidents: ['urn'],
  hasActiveIncidents: ['flag'],
  assertionStatus: ['text'],
  failedChecks: ['text'],
  erroredChecks: ['text'],
  entity: ['urn'],
  fieldTags: ['urn'],
  hasTags: ['flag'],
  fieldGlossaryTerms: ['urn'],
  hasGlossaryTerms: ['flag'],
} as const;
export type RelatedField = keyof typeof RELATED_FIELDS;

const PREFIX_FACTOR = 0.4;
const REFERENCE_BOOST = 0.5;
/** For the parts of an entity's URN that no searched field repeats. */
export const URN_CHANNEL = wordChannel(REFERENCE_BOOST);
const PARTIAL_TYPES = new Set(['TEXT_PARTIAL', 'WORD_GRAM', 'URN_PARTIAL']);
const KINDS: Partial<Record<SearchField['fieldType'], FieldInfo['kind']>> = {
  COUNT: 'number',
  DATETIME: 'number',
  DOUBLE: 'number',
  URN: 'urn',
  URN_PARTIAL: 'urn',
  BROWSE_PATH_V2: 'path',
};

const WIDENED = new Map([
  ['tags', ['fieldTags', 'editedFieldTags']],
  ['glossaryTerms', ['fieldGlossaryTerms', 'editedFieldGlossaryTerms']],
  ['fieldTags', ['editedFieldTags']],
  ['fieldGlossaryTerms', ['editedFieldGlossaryTerms']],
  ['description', ['editedDescription']],
  ['fieldDescriptions', ['editedFieldDescriptions']],
  ['origin', ['env']],
  ['env', ['origin']],
]);

const schemas = new WeakMap<Model, SearchSchema>();

export function searchSchema(model: Model): SearchSchema {
  const schema = schemas.get(model) ?? arrange(model);
  schemas.set(model, schema);
  return schema;
}

/** A field and those that a filter on it also looks at, as in DataHub. */
export function widened(field: string): string[] {
  return [field, ...(WIDENED.get(field) ?? [])];
}

/** Whether a field can be counted without reading documents' fields. */
export function hasFacetIds(schema: SearchSchema, field: string): boolean {
  return field === PLACE || schema.fields.get(field)?.facet !== undefined;
}

function arrange(model: Model): SearchSchema {
  const channels = new Map([[URN_CHANNEL.mark, URN_CHANNEL]]);
  const fields = new Map<string, FieldInfo>();
  const aliases = new Map<string, string[]>();
  fieldNamed(fields, ENTITY_TYPE, 'text').facet = 'Type';
  fieldNamed(fields, PLATFORM, 'urn').facet = 'Platform';
  fieldNamed(fields, URN, 'urn');
  fieldNamed(fields, REMOVED, 'text');
  fieldNamed(fields, ENTITY_NAME, 'text').lookups.add('none');
  fieldNamed(fields, WITHIN, 'urn');
  fieldNamed(fields, PROPERTIES, 'urn').lookups.add('looseKeys');
  for (const name of [URN, ENTITY_TYPE, PLACE]) fieldNamed(fields, name, 'text').lookups.add('keys');

  const specs = byName(model.entities.values());
  const maxAspects = Math.max(...specs.map((spec) => spec.aspects.size));
  const entities = new Map<string, EntitySchema>();
  for (const spec of specs) {
    const sources: Source[] = [];
    for (const aspect of byName(spec.aspects.values()).filter(({ timeseries }) => !timeseries)) {
      for (const leaf of aspect.searchFields) {
        const source = sourceOf(spec, aspect, leaf);
        sources.push(source);
        for (const channel of [source.words, source.prefixes]) if (channel) channels.set(channel.mark, channel);
        describeField(fields, aspect, source);
        for (const alias of leaf.aliases.filter((name) => name !== ENTITY_NAME))
          aliases.set(alias, [...new Set([...(aliases.get(alias) ?? []), leaf.fieldName])]);
      }
    }
    entities.set(spec.name, { sources, facets: facetsOf(sources), prior: spec.aspects.size / maxAspects });
  }
  for (const [name, [kind, target]] of Object.entries(RELATED_FIELDS)) {
    const field = fieldNamed(fields, name, kind);
    if (target) field.targets.add(target);
  }
  const pointFields = pointFieldsOf(specs, fields);
  const checks = model.definition.plugins.flatMap(({ name, check }) => (check ? { name, ...check } : []));
  const isMutated = mutatorTest(model);
  return { entities, fields, aliases, channels: [...channels.values()], pointFields, checks, isMutated };
}

/** Adds them to `fields` too. A name that documents have stays theirs. */
function pointFieldsOf(specs: readonly EntitySpec[], fields: Map<string, FieldInfo>): SearchSchema['pointFields'] {
  const found = new Map<string, PointField[]>();
  const add = (name: string, kind: FieldInfo['kind'], field: PointField): void => {
    if (fieldNamed(fields, name, kind).lookups.size === 0) appendTo(found, name, field);
  };
  for (const { name: entityType, aspects } of specs) {
    for (const { name: aspectName, searchFields } of [...aspects.values()].filter(({ timeseries }) => timeseries)) {
      for (const { path, fieldName, fieldType, hasValuesFieldName } of searchFields) {
        if (path.includes('*')) continue;
        add(fieldName, KINDS[fieldType] ?? 'text', { entityType, aspectName, path, isFlag: false });
        if (hasValuesFieldName) add(hasValuesFieldName, 'flag', { entityType, aspectName, path, isFlag: true });
      }
    }
  }
  return found;
}

function mutatorTest({ definition }: Model): SearchSchema['isMutated'] {
  const targets = definition.plugins.flatMap(({ kind, file, targets }) => (kind === 'mutator' && file ? targets : []));
  return (entityType, aspect) =>
    targets.some(
      ({ entityName, aspectName }) => ['*', entityType].includes(entityName) && ['*', aspect].includes(aspectName),
    );
}

function facetsOf(sources: readonly Source[]): EntitySchema['facets'] {
  const names = sources.flatMap(({ leaf }) => [
    ...(leaf.addToFilters ? [facetName(leaf.fieldName)] : []),
    ...(leaf.addHasValuesToFilters && leaf.hasValuesFieldName ? [leaf.hasValuesFieldName] : []),
  ]);
  return new Map([ENTITY_TYPE, PLATFORM, PLACE, ...names].map((name) => [name, widened(name)]));
}

/** Datasets call the environment `origin`, and containers and jobs `env`. It is one facet. */
function facetName(field: string): string {
  return field === 'env' ? 'origin' : field;
}

function byName<T extends { name: string }>(items: Iterable<T>): T[] {
  return [...items].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function sourceOf(entity: EntitySpec, aspect: AspectSpec, leaf: SearchField): Source {
  const isUrn = KINDS[leaf.fieldType] === 'urn';
  // DataHub's annotation leaves owners out, but people do look for a table by who owns it.
  const searched = leaf.queryByDefault || relationshipAt(aspect, leaf)?.name === 'OwnedBy';
  const nameRank = isUrn ? undefined : nameRankOf(leaf, aspect.name === entity.keyAspect.name);
  const completed = nameRank !== undefined;
  const partial = searched && PARTIAL_TYPES.has(leaf.fieldType);
  const boost = leaf.queryByDefault ? leaf.boostScore : REFERENCE_BOOST;
  return {
    aspectName: aspect.name,
    leaf,
    words: searched ? (leaf.fieldName === FIELD_PATHS ? COLUMN_CHANNEL : wordChannel(boost)) : undefined,
    prefixes: partial || completed ? prefixChannel(boost * PREFIX_FACTOR, partial, completed) : undefined,
    lookup: lookupOf(leaf, searched),
    nameRank,
  };
}

/** Names, columns and prose need no keys beside their words, and nobody types the URNs in a list of lineage. */
function lookupOf({ fieldType, addToFilters }: SearchField, searched: boolean): Lookup {
  if (addToFilters) return 'looseKeys';
  if (KINDS[fieldType] === 'urn') return searched ? 'looseKeys' : 'keys';
  if (KINDS[fieldType] === 'path') return 'keys';
  return searched ? 'words' : 'looseKeys';
}

function relationshipAt(aspect: AspectSpec, leaf: SearchField): RelationshipField | undefined {
  return aspect.relationships.find(({ path }) => path.join('/') === leaf.path.join('/'));
}

function nameRankOf(leaf: SearchField, inKey: boolean): number | undefined {
  const called = (...names: string[]): boolean => leaf.queryByDefault && names.includes(leaf.fieldName);
  const keyPenalty = inKey ? 10 : 0;
  if (called('editedName')) return 0;
  if (called('displayName')) return 1 + keyPenalty;
  if (leaf.aliases.includes(ENTITY_NAME)) return 2 + keyPenalty;
  if (called('name') && leaf.path.length === 1) return 3 + keyPenalty;
  return leaf.enableAutocomplete ? 4 + keyPenalty : undefined;
}

function describeField(fields: Map<string, FieldInfo>, aspect: AspectSpec, { leaf, words, lookup }: Source): void {
  const field = fieldNamed(fields, leaf.fieldName, KINDS[leaf.fieldType] ?? 'text');
  field.lookups.add(lookup);
  field.isMap ||= leaf.isMap;
  field.searched ||= words !== undefined;
  if (leaf.addToFilters) fieldNamed(fields, facetName(field.name), field.kind).facet ??= leaf.filterName;
  const relationship = relationshipAt(aspect, leaf);
  field.parent ||= relationship?.name === 'IsPartOf';
  for (const type of relationship?.entityTypes ?? []) field.targets.add(type);
  if (leaf.numValuesFieldName) fieldNamed(fields, leaf.numValuesFieldName, 'number').lookups.add('keys');
  if (!leaf.hasValuesFieldName) return;
  const flag = fieldNamed(fields, leaf.hasValuesFieldName, 'flag');
  flag.lookups.add('keys');
  if (leaf.addHasValuesToFilters) flag.facet ??= leaf.hasValuesFilterName ?? flag.name;
}

function fieldNamed(fields: Map<string, FieldInfo>, name: string, kind: FieldInfo['kind']): FieldInfo {
  const field = fields.get(name) ?? {
    name,
    kind,
    searched: false,
    lookups: new Set<Lookup>(),
    parent: false,
    targets: new Set<string>(),
  };
  fields.set(name, field);
  return field;
}
