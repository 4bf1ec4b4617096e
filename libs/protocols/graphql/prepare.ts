import {
  GraphQLError,
  Kind,
  OperationTypeNode,
  parse,
  validate,
  visit,
  type DocumentNode,
  type GraphQLSchema,
} from 'graphql';
import { LRUCache } from 'lru-cache';
import { Failure } from '#base/errors';
import type { Model } from '#model/registry';
import { schemaOf, type Shapes } from './schema.js';
import { checkSize } from './size.js';

interface Runnable {
  readonly schema: GraphQLSchema;
  readonly document: DocumentNode;
}

type Prepared = Runnable | { readonly errors: readonly GraphQLError[] };

const MAX_TOKENS = 50_000;
/** A parsed document takes about a hundred times the memory of its text. */
const CACHED_CHARACTERS = 250_000;

const caches = new WeakMap<Model, LRUCache<string, Runnable>>();

/** Reads a document and picks its schema. An agent sends the same long text with each call, so that is done once. */
export function prepare(model: Model, query: string): Prepared {
  const cache =
    caches.get(model) ??
    new LRUCache<string, Runnable>({ maxSize: CACHED_CHARACTERS, sizeCalculation: (_, text) => text.length });
  caches.set(model, cache);
  const known = cache.get(query);
  if (known) return known;
  const document = readDocument(query);
  const prepared = document instanceof GraphQLError ? { errors: [document] } : withSchema(model, document);
  if ('schema' in prepared) cache.set(query, prepared);
  return prepared;
}

/**
 * What is valid against the generated schema runs against it, and so answers as it always has, down to each `__typename`.
 * Introspection describes DataHub's shapes. What is valid against neither gets the errors of the one that it is nearer to.
 */
function withSchema(model: Model, document: DocumentNode): Prepared {
  const mutates = document.definitions.some(
    (each) => each.kind === Kind.OPERATION_DEFINITION && each.operation === OperationTypeNode.MUTATION,
  );
  const order: Shapes[] = introspects(document) ? ['datahub', 'generated'] : ['generated', 'datahub'];
  let errors: readonly GraphQLError[] = [];
  for (const shapes of mutates ? (['datahub'] as const) : order) {
    const schema = schemaOf(model, shapes);
    const invalid = validate(schema, document);
    if (invalid.length === 0) return { schema, document };
    if (errors.length === 0 || invalid.length <= errors.length) errors = invalid;
  }
  if (!mutates) return { errors };
  return { errors: errors.map(({ message, nodes }) => new GraphQLError(`no mutation was run: ${message}`, { nodes })) };
}

function introspects(document: DocumentNode): boolean {
  let found = false;
  visit(document, { Field: ({ name }) => void (found ||= name.value === '__schema' || name.value === '__type') });
  return found;
}

function readDocument(query: string): DocumentNode | GraphQLError {
  try {
    const document = parse(query, { maxTokens: MAX_TOKENS });
    checkSize(document);
    return document;
  } catch (error) {
    if (error instanceof GraphQLError) return error;
    // The parser recurses, and has no limit on nesting of its own.
    const cause = error instanceof RangeError ? new Failure('tooLarge', 'the query nests too deep to be read') : error;
    if (cause instanceof Failure) return new GraphQLError(cause.message, { originalError: cause });
    throw error;
  }
}
