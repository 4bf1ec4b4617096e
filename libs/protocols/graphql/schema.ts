import {
  assertInterfaceType,
  assertScalarType,
  buildSchema,
  defaultFieldResolver,
  GraphQLError,
  isIntrospectionType,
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
import { Draft } from './draft.js';
import { draftEntityTypes, UNKNOWN_ENTITY } from './entity-types.js';
import { FIXED_TYPES } from './fixed-types.js';
import { ROOT_RESOLVERS } from './query.js';
import type { EntityRef, Reads } from './reads.js';

type FieldResolver = GraphQLFieldResolver<unknown, Reads>;

const schemas = new WeakMap<Model, GraphQLSchema>();

/** A model is immutable, so its schema is built once, when it is first asked for. */
export function schemaOf(model: Model): GraphQLSchema {
  const schema = schemas.get(model) ?? generateSchema(model);
  schemas.set(model, schema);
  return schema;
}

function generateSchema(model: Model): GraphQLSchema {
  const draft = new Draft(reservedNames());
  const typeNames = draftEntityTypes(model, draft);
  const schema = buildSchema(FIXED_TYPES + draft.text, { noLocation: true });

  draft.resolvers.set('Query', { ...draft.resolvers.get('Query'), ...ROOT_RESOLVERS });
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || isIntrospectionType(type)) continue;
    const resolvers = draft.resolvers.get(type.name);
    for (const field of Object.values(type.getFields()))
      field.resolve = metered((resolvers?.[field.name] as FieldResolver | undefined) ?? defaultFieldResolver);
  }
  assertInterfaceType(schema.getType('Entity')).resolveType = ({ urn }: EntityRef) =>
    typeNames.get(entityTypeOf(urn)) ?? UNKNOWN_ENTITY;
  Object.assign(assertScalarType(schema.getType('Long')), {
    parseValue: parseLong,
    parseLiteral: (node: ValueNode) => parseLong(node.kind === Kind.INT ? parseJson(node.value) : undefined),
  });
  return schema;
}

function reservedNames(): string[] {
  const fixed = parse(FIXED_TYPES).definitions.filter(isTypeDefinitionNode);
  return [
    ...fixed.map(({ name }) => name.value),
    ...specifiedScalarTypes.map(({ name }) => name),
    ...['Entity', 'EntityType', UNKNOWN_ENTITY, 'Mutation', 'Subscription'],
  ];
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
