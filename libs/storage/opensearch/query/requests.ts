import DataLoader from 'dataloader';
import { oneAtATime } from '#base/async';
import { Failure } from '#base/errors';

export interface SearchBackend {
  /** For each search of the live index, its response or its error. It fails if OpenSearch is down, or some shard gave no answer. */
  msearch(bodies: readonly object[], signal?: AbortSignal): Promise<readonly unknown[]>;
}

export type SortValue = string | number;

export interface Hit {
  readonly _id: string;
  readonly _source: { readonly names: string[]; readonly fields: string; readonly summary: string };
  readonly sort: SortValue[];
  readonly matched_queries?: string[];
}

export interface Aggregation<Key = string, Buckets = { key: Key; doc_count: number }[]> {
  readonly buckets: Buckets;
  readonly sum_other_doc_count: number;
  readonly doc_count_error_upper_bound: number;
}

/** Each part is there if the request asked for it. */
export interface Response<Found = Aggregation> {
  readonly hits: { readonly total: { readonly value: number }; readonly hits: Hit[] };
  readonly aggregations: Readonly<Record<string, Found | undefined>>;
}

export type Send = <Found = Aggregation>(body: object) => Promise<Response<Found>>;

const TOO_COMPLEX = /too_many_(nested_)?clauses|maxClauseCount|too_complex_to_determinize|too_many_buckets/;

/**
 * The searches of one query. Those that are sent at once travel together, up to `maxBatchSize`, and one batch after another: a query
 * may make thousands, and OpenSearch refuses everyone's once a thousand are waiting.
 */
export function sender(backend: SearchBackend, maxBatchSize: number, signal?: AbortSignal): Send {
  const enqueue = oneAtATime();
  const loader = new DataLoader((bodies: readonly object[]) => enqueue(() => backend.msearch(bodies, signal)), {
    cache: false,
    maxBatchSize,
  });
  return async <Found>(body: object) => {
    signal?.throwIfAborted();
    const response = (await loader.load({ track_total_hits: false, ...body })) as
      Response<Found> | { error: unknown; status: number };
    if ('error' in response) throw failureOf(JSON.stringify(response.error), response.status);
    return response;
  };
}

/** The cause may quote a request, and so the scope: it is for the log. */
function failureOf(reason: string, status: number): Error {
  const cause = new Error(`OpenSearch refused a search with ${status}: ${reason.slice(0, 2000)}`);
  if (TOO_COMPLEX.test(reason))
    return new Failure(
      'tooLarge',
      "the query, with the caller's access rules, has more parts than OpenSearch takes: shorten it, or raise indices.query.bool.max_clause_count there",
      { cause },
    );
  if (status === 429) return new Failure('overloaded', 'OpenSearch is overloaded: try again shortly', { cause });
  return status === 400
    ? cause
    : new Failure('unavailable', 'OpenSearch could not answer: try again shortly', { cause });
}
