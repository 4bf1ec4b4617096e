import { execute, GraphQLError, parse, validate, type DocumentNode, type GraphQLFormattedError } from 'graphql';
import { Failure, isFailure } from '#base/errors';
import type { Model } from '#model/registry';
import type { Principal } from '#core/access';
import { queryTimedOut } from '#core/catalog';
import { MAX_COST } from './budget.js';
import { Reads, type Ports } from './reads.js';
import { schemaOf } from './schema.js';
import { checkSize } from './size.js';

export interface GraphqlRequest {
  readonly query: string;
  readonly variables?: Readonly<Record<string, unknown>> | null;
  readonly operationName?: string | null;
}

/** `errors` is absent unless there are some: DataHub's client fails on the mere key. */
export interface GraphqlReply {
  readonly data?: unknown;
  readonly errors?: readonly GraphQLFormattedError[];
}

export interface GraphqlContext {
  readonly model: Model;
  readonly principal: Principal;
  readonly ports: Ports;
  /** For all of the request's reads together. */
  readonly timeoutMs?: number;
}

const MAX_TOKENS = 50_000;
const MAX_ERRORS = 100;

/** Faults of the query come back as `errors`. Faults of the server are thrown, so that they get a status of their own. */
export async function executeGraphql(
  request: GraphqlRequest,
  { model, principal, ports, timeoutMs }: GraphqlContext,
): Promise<GraphqlReply> {
  const document = readDocument(request.query);
  if (document instanceof GraphQLError) return { errors: [format(document)] };
  const schema = schemaOf(model);
  const invalid = validate(schema, document);
  if (invalid.length > 0) return { errors: invalid.map(format) };

  const reads = new Reads(model, principal, ports);
  const { variables: variableValues, operationName } = request;
  const timer = timeoutMs && setTimeout(() => reads.stop(queryTimedOut(timeoutMs)), timeoutMs);
  const { data, errors } = await Promise.resolve(
    execute({ schema, document, variableValues, operationName, contextValue: reads }),
  ).finally(() => clearTimeout(timer));
  const stoppedBy: unknown = reads.signal.reason;
  if (isFailure(stoppedBy, 'tooLarge')) return { errors: [format(tooLarge(stoppedBy.message))] };
  reads.signal.throwIfAborted();
  // What a failed field left in the queue has nobody to answer.
  reads.stop(new Failure('gone', 'the request has ended'));
  if (reads.budget.exhausted)
    return {
      errors: [format(tooLarge(`the query costs more than the limit of ${MAX_COST}: ask for fewer results or fields`))],
    };
  if (!errors) return { data };
  const fault = errors.find(isServerFault)?.originalError;
  if (fault) throw fault;
  return { data, errors: errors.slice(0, MAX_ERRORS).map(format) };
}

function readDocument(query: string): DocumentNode | GraphQLError {
  try {
    const document = parse(query, { maxTokens: MAX_TOKENS });
    checkSize(document);
    return document;
  } catch (error) {
    if (error instanceof GraphQLError) return error;
    if (error instanceof Failure) return tooLarge(error.message);
    // The parser recurses, and has no limit on nesting of its own.
    if (error instanceof RangeError) return tooLarge('the query nests too deep to be read');
    throw error;
  }
}

function tooLarge(message: string): GraphQLError {
  return new GraphQLError(message, { originalError: new Failure('tooLarge', message) });
}

function isServerFault({ originalError: cause, path }: GraphQLError): boolean {
  if (cause instanceof Failure) return cause.code === 'unavailable' || cause.code === 'overloaded';
  return path !== undefined && cause !== undefined && !(cause instanceof GraphQLError);
}

function format(error: GraphQLError): GraphQLFormattedError {
  const cause = error.originalError;
  return { ...error.toJSON(), extensions: { code: cause instanceof Failure ? cause.code : 'invalid' } };
}
