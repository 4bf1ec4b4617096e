import { didYouMean, Failure, quote } from '#base/errors';
import { stringifyJson } from '#base/json';
import { assetOf, entityTypeOf, partsOf } from '#base/urn';
import type { ReadAspect } from '#core/catalog';
import type { DraftField, DraftFields } from './draft.js';
import { pageOf, type PageInput } from './inputs.js';
import { OTHER } from './names.js';
import type { EntityRef, Reads } from './reads.js';

interface RelationshipsInput extends PageInput {
  readonly types?: string[] | null;
  readonly direction: 'INCOMING' | 'OUTGOING';
  readonly includeSoftDelete?: boolean | null;
  readonly relatedEntityTypes?: string[] | null;
}

/** The fields of the interface `Entity`. */
export function sharedFields(symbols: ReadonlyMap<string, string>): DraftFields {
  const fields: Record<string, DraftField> = {
    urn: { type: 'String!', resolve: ({ urn }: EntityRef) => urn },
    type: { type: 'EntityType!', resolve: ({ urn }: EntityRef) => symbols.get(entityTypeOf(urn)) ?? OTHER },
    exists: {
      type: 'Boolean',
      doc: 'False for an entity that is only referred to, or that the caller may not read.',
      resolve: async (entity: EntityRef, _args, reads) =>
        entity.past ? entity.past.length > 0 : (await reads.summary(entity)) !== undefined,
    },
    displayName: {
      type: 'String',
      doc: 'Its name in search results, or else a part of its URN.',
      resolve: async (entity: EntityRef, _args, reads) =>
        (await reads.summary(entity))?.name ?? nameInKey(entity, reads),
    },
    platform: { type: 'DataPlatform', resolve: platformOf },
    aspects: {
      type: '[RawAspect!]',
      args: 'names: [String!]',
      doc: 'Versioned aspects as JSON: those named, or all.',
      resolve: rawAspects,
    },
    relationships: {
      type: 'EntityRelationshipsResult',
      args: 'input: RelationshipsInput!',
      doc: 'The edges that `@Relationship` annotations make to or from it.',
      resolve: (entity: EntityRef, { input }: { input: RelationshipsInput }, reads) =>
        reads.once(['relationships', entity.urn, input], () => relationships(entity, input, reads)),
    },
  };
  return new Map(Object.entries(fields));
}

function nameInKey(entity: EntityRef, reads: Reads): string {
  const name = reads.key(entity)?.name;
  return typeof name === 'string' ? name : (partsOf(entity.urn).at(-1) ?? entity.urn);
}

async function platformOf(entity: EntityRef, _args: unknown, reads: Reads): Promise<EntityRef | null> {
  const inKey = partsOf(assetOf(entity.urn)).find((part) => part.startsWith('urn:li:dataPlatform:'));
  const urn = inKey ?? (await reads.summary(entity))?.platform;
  return urn === undefined ? null : { urn };
}

async function rawAspects(entity: EntityRef, { names }: { names?: string[] | null }, reads: Reads): Promise<object[]> {
  const registered = reads.model.entity(entityTypeOf(entity.urn))?.aspects;
  const wanted = names && [...new Set(names)].filter((name) => registered?.has(name));
  const found = await (wanted ? Promise.all(wanted.map((name) => reads.aspect(entity, name))) : reads.aspects(entity));
  return found
    .filter((aspect) => aspect !== undefined)
    .map(({ aspectName, value, ...facts }: ReadAspect) => ({
      ...facts,
      name: aspectName,
      value: () => {
        reads.budget.spendOnText(stringifyJson(value));
        return value;
      },
    }));
}

function requireEntityType(type: string, { model }: Reads): string {
  if (model.entity(type)?.name === type) return type;
  throw new Failure(
    'invalid',
    `relatedEntityTypes: ${quote(type)} is no entity type.${didYouMean(type, model.entities.keys())}`,
  );
}

async function relationships({ urn }: EntityRef, input: RelationshipsInput, reads: Reads): Promise<object> {
  const { start, count } = pageOf(input);
  const incoming = input.direction === 'INCOMING';
  const { total, edges } = await reads.query(({ graph }) =>
    graph.relationships(
      {
        urn,
        direction: incoming ? 'incoming' : 'outgoing',
        names: input.types ?? undefined,
        entityTypes: input.relatedEntityTypes?.map((type) => requireEntityType(type, reads)),
        includeRemoved: input.includeSoftDelete ?? false,
        start,
        count,
      },
      reads.principal,
    ),
  );
  const found = edges.map(({ name, source, target }) => ({
    type: name,
    direction: input.direction,
    entity: { urn: incoming ? source : target },
  }));
  return { start, count: found.length, total, relationships: found };
}
