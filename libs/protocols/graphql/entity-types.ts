import type { GraphQLResolveInfo } from 'graphql';
import { Failure, unlessFailure } from '#base/errors';
import type { JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { RecordType } from '#model/pdl';
import type { AspectSpec, EntitySpec, Model } from '#model/registry';
import type { Draft, DraftField, DraftFields } from './draft.js';
import { entityTypeName, entityTypeSymbol, freeName, OTHER } from './names.js';
import { POINT_ARGS, pointsOf, type PointArgs } from './points.js';
import { findEntity, ROOT_RESOLVERS, type EntityArgs } from './query.js';
import type { EntityRef, Reads } from './reads.js';
import { sharedFields } from './shared-fields.js';
import { impliedSiblings } from './siblings.js';
import { ValueTypes } from './value-types.js';

export const UNKNOWN_ENTITY = 'UnknownEntity';

/**
 * Writes `EntityType`, `Entity`, and for each entity type an object type and a root field. The entity types and aspects whose
 * records `namesFirst` picks take their type names before any others can. Gives the object types' names.
 */
export function draftEntityTypes(
  model: Model,
  draft: Draft,
  namesFirst: (record: RecordType) => boolean = () => false,
): Map<string, string> {
  const entities = [...model.entities.values()];
  const typeNames = new Map<string, string>();
  const values = new ValueTypes(model, draft, typeNames);
  const claim = ({ name }: EntitySpec): void => {
    const usual = entityTypeName(name);
    if (!typeNames.has(name)) typeNames.set(name, draft.claimName(name, [usual, `${usual}Entity`]));
  };
  entities.filter(({ keyAspect }) => namesFirst(keyAspect.record)).forEach(claim);
  for (const { record } of model.aspects.values()) if (namesFirst(record)) values.recordType(record);
  entities.forEach(claim);

  const symbols = new Map<string, string>();
  const takenSymbols = new Set([OTHER]);
  for (const { name } of entities) {
    const symbol = freeName(takenSymbols, entityTypeSymbol(name));
    takenSymbols.add(symbol);
    symbols.set(name, symbol);
  }
  draft.addEnum(
    'EntityType',
    [...takenSymbols].map((name) => ({ name })),
  );

  const shared = sharedFields(symbols);
  const suffix = 'implements Entity';
  draft.addObject('Entity', shared, { keyword: 'interface' });
  draft.addObject(UNKNOWN_ENTITY, shared, { suffix, doc: 'What a URN of an unregistered entity type refers to.' });

  const roots: DraftFields = new Map();
  const isTaken = (name: string): boolean => roots.has(name) || Object.hasOwn(ROOT_RESOLVERS, name);
  for (const entity of entities) {
    const type = typeNames.get(entity.name) ?? UNKNOWN_ENTITY;
    draft.addObject(type, fieldsOf(entity, shared, values), { suffix, doc: entity.doc });
    const rootName = entity.name === 'corpuser' ? 'corpUser' : entity.name;
    roots.set(freeName({ has: isTaken }, rootName), rootField(entity, type));
  }
  draft.addObject('Query', roots, { keyword: 'extend type' });
  return typeNames;
}

function rootField(entity: EntitySpec, type: string): DraftField {
  return {
    type,
    args: 'urn: String!, asOf: String',
    resolve: (_root, args: EntityArgs, reads) => {
      const actual = entityTypeOf(reads.locate(args.urn).urn);
      if (actual !== entity.name) throw new Failure('invalid', `urn: its entity type is ${actual}, not ${entity.name}`);
      return findEntity(args, reads);
    },
  };
}

/** Where names clash, shared fields win, then DataHub's, then aspects, then the fields of the key. */
function fieldsOf(entity: EntitySpec, shared: DraftFields, values: ValueTypes): DraftFields {
  const fields = new Map([...shared, ...datahubFields(entity, values)]);
  for (const aspect of entity.aspects.values()) {
    const field = aspect.timeseries ? timeseriesField(aspect, values) : aspectField(aspect, values);
    fields.set(freeName(fields, aspect.name, `${aspect.name}Aspect`), field);
  }
  for (const [name, field] of values.fieldsOf(entity.keyAspect.record)) {
    const resolve = (ref: EntityRef, args: never, reads: Reads, info: GraphQLResolveInfo): unknown =>
      field.resolve((reads.key(ref) ?? {}) as never, args, reads, info);
    if (!fields.has(name)) fields.set(name, { ...field, resolve });
  }
  return fields;
}

function aspectField({ name, record }: AspectSpec, values: ValueTypes): DraftField {
  return {
    type: values.recordType(record),
    args: '"0 is the current version, and -1 the one before it." version: Long',
    doc: record.doc,
    resolve: async (entity: EntityRef, { version }: { version?: number | bigint | null }, reads) => {
      if (!version) {
        const stored = (await reads.aspect(entity, name))?.value;
        return stored ?? (name === 'siblings' ? impliedSiblings(entity, reads) : undefined);
      }
      if (!Number.isSafeInteger(version)) return null;
      const read = reads.query(({ past }) => past.version(reads.principal, entity.urn, name, Number(version)));
      return (await unlessFailure('forbidden', read))?.value;
    },
  };
}

function timeseriesField({ name, record }: AspectSpec, values: ValueTypes): DraftField {
  return {
    type: `[${values.recordType(record)}]`,
    args: POINT_ARGS,
    doc: `${record.doc ?? ''} Newest first.`.trim(),
    resolve: (entity: EntityRef, args: PointArgs, reads) => pointsOf(entity, name, args, reads),
  };
}

/** The short names that DataHub's clients ask for, on every entity type that has the aspect behind them. */
function datahubFields(entity: EntitySpec, values: ValueTypes): DraftFields {
  const fields: DraftFields = new Map();
  const derive = (
    name: string,
    aspectName: string,
    type: string,
    from: (value: JsonObject, holder: EntityRef) => unknown,
  ): void => {
    if (!entity.aspects.has(aspectName)) return;
    const resolve = async (ref: EntityRef, _args: unknown, reads: Reads): Promise<unknown> => {
      const aspect = await reads.aspect(ref, aspectName);
      return aspect && from(aspect.value, ref);
    };
    fields.set(name, { type, doc: `From the aspect ${aspectName}.`, resolve });
  };
  const first = (list: unknown): unknown => (Array.isArray(list) ? list[0] : undefined);
  const refer = (urn: unknown): EntityRef | undefined => (typeof urn === 'string' ? { urn } : undefined);

  const tags = entity.aspects.get('globalTags');
  if (tags) derive('tags', tags.name, values.recordType(tags.record), (value) => value);
  derive('container', 'container', 'Container', ({ container }) => refer(container));
  derive('subType', 'subTypes', 'String', ({ typeNames }) => first(typeNames));
  derive('domain', 'domains', 'DomainAssociation', ({ domains }, { urn }) => {
    const domain = refer(first(domains));
    return domain && { domain, associatedUrn: urn };
  });

  const mainNames = [`${entity.name}properties`.toLowerCase(), `${entity.name}info`.toLowerCase()];
  const main = [...entity.aspects.values()].find(
    (each) => !each.timeseries && mainNames.includes(each.name.toLowerCase()),
  );
  if (main) {
    const resolve = async (ref: EntityRef, _args: unknown, reads: Reads): Promise<unknown> => {
      const aspect = await reads.aspect(ref, main.name);
      return aspect && { name: reads.key(ref)?.name, ...aspect.value };
    };
    const doc = `The aspect ${main.name}, with the name in the key if it has none of its own.`;
    for (const name of ['properties', 'info']) fields.set(name, { type: values.recordType(main.record), doc, resolve });
  }
  return fields;
}
