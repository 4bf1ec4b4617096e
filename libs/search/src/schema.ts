import type { AspectSpec, EntitySpec, Model, SearchField } from '#registry';

/**
 * A namespace of terms in the full-text index. Each term is stored behind its channel's mark, so the index can tell how
 * strongly a word matched without reading the document.
 */
export interface Channel {
  readonly mark: string;
  readonly boost: number;
  /** It holds every start of each word, so that a partial word is one lookup. */
  readonly prefixes: boolean;
  readonly searched: boolean;
  readonly completed: boolean;
}

/** One `@Searchable` leaf of one entity type. */
export interface Source {
  readonly aspectName: string;
  readonly leaf: SearchField;
  readonly words?: Channel;
  readonly prefixes?: Channel;
  /** Its values are names of the entity, and the lowest rank is the one shown. */
  readonly nameRank?: number;
}

export interface EntitySchema {
  readonly sources: readonly Source[];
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
  /** It names the entity's parent, by an `IsPartOf` relationship. */
  parent: boolean;
  /** The entity types that it may refer to, if a relationship says so. */
  readonly targets: Set<string>;
}

/** The model's `@Searchable` annotations, arranged for indexing and for queries. */
export interface SearchSchema {
  readonly entities: ReadonlyMap<string, EntitySchema>;
  readonly fields: ReadonlyMap<string, FieldInfo>;
  /** The fields that each of `fieldNameAliases` stands for. */
  readonly aliases: ReadonlyMap<string, readonly string[]>;
  readonly channels: readonly Channel[];
  /** For the words of an entity's own URN. */
  readonly urnChannel: Channel;
}

export const URN = 'urn';
export const ENTITY_TYPE = '_entityType';
export const ENTITY_NAME = '_entityName';
/** Where browsing shows the entity: a JSON array of the steps below its platform. */
export const PLACE = '_place';
export const PLATFORM = 'platform';
export const REMOVED = 'removed';

const PREFIX_FACTOR = 0.4;
const REFERENCE_BOOST = 0.5;
const PARTIAL_TYPES = new Set(['TEXT_PARTIAL', 'WORD_GRAM', 'URN_PARTIAL']);
const KINDS: Partial<Record<SearchField['fieldType'], FieldInfo['kind']>> = {
  COUNT: 'number',
  DATETIME: 'number',
  DOUBLE: 'number',
  URN: 'urn',
  URN_PARTIAL: 'urn',
  BROWSE_PATH_V2: 'path',
};

const schemas = new WeakMap<Model, SearchSchema>();

export function searchSchema(model: Model): SearchSchema {
  const schema = schemas.get(model) ?? arrange(model);
  schemas.set(model, schema);
  return schema;
}

/** Whether a field can be counted without reading documents' fields. */
export function hasFacetIds(schema: SearchSchema, field: string): boolean {
  return field === PLACE || schema.fields.get(field)?.facet !== undefined;
}

type ChannelFor = (traits: Omit<Channel, 'mark'>) => Channel;

/** Sorted throughout: the writer and each reader compile the model on their own, and must agree on the marks. */
function arrange(model: Model): SearchSchema {
  const channels = new Map<string, Channel>();
  const channelFor: ChannelFor = (traits) => {
    const key = [traits.boost, traits.prefixes, traits.searched, traits.completed].join();
    const mark = String.fromCodePoint(channels.size + (channels.size < 26 ? 0x61 : 0x100));
    const channel = channels.get(key) ?? { mark, ...traits };
    channels.set(key, channel);
    return channel;
  };
  const urnChannel = channelFor({ boost: REFERENCE_BOOST, prefixes: false, searched: true, completed: false });
  const fields = new Map<string, FieldInfo>();
  const aliases = new Map<string, string[]>();
  fieldNamed(fields, ENTITY_TYPE, 'text').facet = 'Type';
  fieldNamed(fields, PLATFORM, 'urn').facet = 'Platform';
  fieldNamed(fields, URN, 'urn');
  for (const name of [ENTITY_NAME, PLACE, REMOVED]) fieldNamed(fields, name, 'text');

  const specs = byName(model.entities.values());
  const mostAspects = Math.max(...specs.map((spec) => spec.aspects.size));
  const entities = new Map<string, EntitySchema>();
  for (const spec of specs) {
    const sources: Source[] = [];
    for (const aspect of byName(spec.aspects.values()).filter(({ timeseries }) => !timeseries)) {
      for (const leaf of aspect.searchFields) {
        const source = sourceOf(spec, aspect, leaf, channelFor);
        sources.push(source);
        describeField(fields, aspect, source);
        for (const alias of leaf.aliases.filter((name) => name !== ENTITY_NAME))
          aliases.set(alias, [...new Set([...(aliases.get(alias) ?? []), leaf.fieldName])]);
      }
    }
    entities.set(spec.name, { sources, prior: spec.aspects.size / mostAspects });
  }
  return { entities, fields, aliases, channels: [...channels.values()], urnChannel };
}

function byName<T extends { name: string }>(items: Iterable<T>): T[] {
  return [...items].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function sourceOf(entity: EntitySpec, aspect: AspectSpec, leaf: SearchField, channelFor: ChannelFor): Source {
  const isUrn = KINDS[leaf.fieldType] === 'urn';
  // People look for a table by what they can filter it by, its owners above all.
  const searched = leaf.queryByDefault || (isUrn && leaf.addToFilters);
  const completed = leaf.enableAutocomplete && !isUrn;
  const partial = searched && PARTIAL_TYPES.has(leaf.fieldType);
  const boost = leaf.queryByDefault ? leaf.boostScore : REFERENCE_BOOST;
  return {
    aspectName: aspect.name,
    leaf,
    words: searched ? channelFor({ boost, prefixes: false, searched, completed: false }) : undefined,
    prefixes:
      partial || completed
        ? channelFor({ boost: boost * PREFIX_FACTOR, prefixes: true, searched: partial, completed })
        : undefined,
    nameRank: isUrn ? undefined : nameRankOf(leaf, aspect.name === entity.keyAspect.name),
  };
}

function nameRankOf(leaf: SearchField, inKey: boolean): number | undefined {
  const called = (...names: string[]): boolean => leaf.queryByDefault && names.includes(leaf.fieldName);
  const keyPenalty = inKey ? 10 : 0;
  if (called('editedName')) return 0;
  if (called('displayName')) return 1 + keyPenalty;
  if (leaf.aliases.includes(ENTITY_NAME)) return 2 + keyPenalty;
  if (called('name', 'title') && (leaf.path.length === 1 || leaf.enableAutocomplete))
    return (leaf.enableAutocomplete ? 3 : 5) + keyPenalty;
  return leaf.enableAutocomplete ? 4 + keyPenalty : undefined;
}

function describeField(fields: Map<string, FieldInfo>, aspect: AspectSpec, { leaf, words }: Source): void {
  const field = fieldNamed(fields, leaf.fieldName, KINDS[leaf.fieldType] ?? 'text');
  field.searched ||= words !== undefined;
  if (leaf.addToFilters) field.facet ??= leaf.filterName;
  const relationship = aspect.relationships.find(({ path }) => path.join('/') === leaf.path.join('/'));
  field.parent ||= relationship?.name === 'IsPartOf';
  for (const type of relationship?.entityTypes ?? []) field.targets.add(type);
  if (leaf.numValuesFieldName) fieldNamed(fields, leaf.numValuesFieldName, 'number');
  if (!leaf.hasValuesFieldName) return;
  const flag = fieldNamed(fields, leaf.hasValuesFieldName, 'flag');
  if (leaf.addHasValuesToFilters) flag.facet ??= leaf.hasValuesFilterName ?? flag.name;
}

function fieldNamed(fields: Map<string, FieldInfo>, name: string, kind: FieldInfo['kind']): FieldInfo {
  const field = fields.get(name) ?? { name, kind, searched: false, parent: false, targets: new Set<string>() };
  fields.set(name, field);
  return field;
}
