import {
  assertInterfaceType,
  assertScalarType,
  buildSchema,
  defaultFieldResolver,
  getNamedType,
  GraphQLError,
  isIntrospectionType,
  isLeafType,
  isObjectType,
  isTypeDefinitionNode,
  Kind,
  parse,
  specifiedScalarTypes,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  type ValueNode,
} from 'graphql';
import { parseJson } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Model } from '#model/registry';
import { noteHolder } from './datahub/holder.js';
import { addDatahubFields, DATAHUB_NAMES, DATAHUB_TYPES, isDatahubs } from './datahub/overlay.js';
import { Draft } from './draft.js';
import { draftEntityTypes, UNKNOWN_ENTITY } from './entity-types.js';
import { FIXED_TYPES } from './fixed-types.js';
import { ROOT_RESOLVERS } from './query.js';
import type { EntityRef, Reads } from './reads.js';

/** The schema as the model generates it, or that with DataHub's names and shapes over it. */
export type Shapes = 'generated' | 'datahub';

type FieldResolver = GraphQLFieldResolver<unknown, Reads>;

const schemas = new WeakMap<Model, Partial<Record<Shapes, GraphQLSchema>>>();

/** A model is immutable, so each of its schemas is built once, when it is first asked for. */
export function schemaOf(model: Model, shapes: Shapes): GraphQLSchema {
  const built = schemas.get(model) ?? {};
  schemas.set(model, built);
  return (built[shapes] ??= buildSchemaOf(model, shapes === 'datahub'));
}

function buildSchemaOf(model: Model, isDatahub: boolean): GraphQLSchema {
  const written = FIXED_TYPES + (isDatahub ? DATAHUB_TYPES : '');
  const draft = new Draft(reservedNames(written), isDatahub ? DATAHUB_NAMES : undefined);
  const typeNames = draftEntityTypes(model, draft, isDatahub ? isDatahubs : undefined);
  if (isDatahub) addDatahubFields(model, draft, typeNames);
  const schema = buildSchema(written + draft.text, { noLocation: true });

  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || isIntrospectionType(type)) continue;
    const drafted = draft.fieldsOf(type.name);
    const isEntity = isDatahub && type.getInterfaces().length > 0;
    for (const field of Object.values(type.getFields())) {
      const own = drafted?.get(field.name)?.resolve ?? (type.name === 'Query' ? ROOT_RESOLVERS[field.name] : undefined);
      const resolve = (own as FieldResolver | undefined) ?? defaultFieldResolver;
      field.resolve = metered(isEntity && !isLeafType(getNamedType(field.type)) ? notingHolder(resolve) : resolve);
    }
  }
  assertInterfaceType(schema.getType('Entity')).resolveType = ({ urn }: EntityRef) =>
    typeNames.get(entityTypeOf(urn)) ?? UNKNOWN_ENTITY;
  Object.assign(assertScalarType(schema.getType('Long')), {
    parseValue: parseLong,
    parseLiteral: (node: ValueNode) => parseLong(node.kind === Kind.INT ? parseJson(node.value) : undefined),
  });
  return schema;
}

function reservedNames(written: string): string[] {
  const fixed = parse(written).definitions.filter(isTypeDefinitionNode);
  return [
    ...fixed.map(({ name }) => name.value),
    ...specifiedScalarTypes.map(({ name }) => name),
    ...['Entity', 'EntityType', UNKNOWN_ENTITY, 'Mutation', 'Subscription'],
  ];
}

function notingHolder(resolve: FieldResolver): FieldResolver {
  return (source, args, reads, info) => {
    noteHolder(info, source as EntityRef);
    return resolve(source, args, reads, info);
  };
}

/** Once the budget is gone or the request is stopped, every field is null, which ends the request quickly. Its result is then thrown away. */
function metered(resolve: FieldResolver): FieldResolver {
  return (source, args, reads, info) => {
    const { budget } = reads;
    budget.spend(1);
    if (budget.exhausted || reads.signal.aborted) return null;
    const value = resolve(source, args, reads, info);
    if (typeof value === 'string') budget.spendOnText(value);
    else if (Array.isArray(value)) budget.spend(value.length);
    return value;
  };
}

function parseLong(value: unknown): unknown {
  if (typeof value === 'bigint' || Number.isInteger(value)) return value;
  throw new GraphQLError('a Long must be a whole number');
}
