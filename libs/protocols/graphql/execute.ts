import { execute, GraphQLError, type GraphQLFormattedError } from 'graphql';
import { Failure } from '#base/errors';
import type { Model } from '#model/registry';
import type { Principal } from '#core/access';
import { queryTimedOut } from '#core/catalog';
import { MAX_COST } from './budget.js';
import { prepare } from './prepare.js';
import { Reads, type Ports } from './reads.js';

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

const MAX_ERRORS = 100;

/**
 * Faults of the query come back as `errors`. Faults of the server are thrown, so that they get a status of their own, unless a
 * mutation has been applied: a client sends a request again that failed so.
 */
export async function executeGraphql(
  request: GraphqlRequest,
  { model, principal, ports, timeoutMs }: GraphqlContext,
): Promise<GraphqlReply> {
  const prepared = prepare(model, request.query);
  if ('errors' in prepared) return { errors: prepared.errors.map(format) };

  const reads = new Reads(model, principal, ports);
  const { variables: variableValues, operationName } = request;
  const timer = timeoutMs && setTimeout(() => reads.stop(queryTimedOut(timeoutMs)), timeoutMs);
  const { data, errors } = await Promise.resolve(
    execute({ ...prepared, variableValues, operationName, contextValue: reads }),
  ).finally(() => clearTimeout(timer));
  const cutShort: unknown = reads.signal.reason ?? (reads.budget.exhausted ? tooCostly() : undefined);
  // What a failed field left in the queue has nobody to answer.
  reads.stop(new Failure('gone', 'the request has ended'));
  const { applied } = reads;
  const isReported = (fault: unknown): fault is Failure =>
    fault instanceof Failure && (applied.length > 0 || fault.code === 'tooLarge');
  if (isReported(cutShort)) {
    const done = applied.length > 0 ? `. These mutations were applied, and no others: ${applied.join(', ')}` : '';
    return { errors: [{ message: cutShort.message + done, extensions: { code: cutShort.code } }] };
  }
  if (cutShort !== undefined) throw cutShort as Error;
  if (!errors) return { data };
  const fault = errors.find((error) => isServerFault(error) && !isReported(error.originalError))?.originalError;
  if (fault) throw fault;
  return { data, errors: errors.slice(0, MAX_ERRORS).map(format) };
}

function tooCostly(): Failure {
  return new Failure('tooLarge', `the query costs more than the limit of ${MAX_COST}: ask for fewer results or fields`);
}

function isServerFault({ originalError: cause, path }: GraphQLError): boolean {
  if (cause instanceof Failure) return cause.code === 'unavailable' || cause.code === 'overloaded';
  return path !== undefined && cause !== undefined && !(cause instanceof GraphQLError);
}

function format(error: GraphQLError): GraphQLFormattedError {
  const cause = error.originalError;
  return { ...error.toJSON(), extensions: { code: cause instanceof Failure ? cause.code : 'invalid' } };
}
