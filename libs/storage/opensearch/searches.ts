import { Failure } from '#base/errors';
import { unavailable, type ErrorCause } from './connection.js';
import { QUICK, type Indices } from './indices.js';

const MAX_REFUSED_LISTED = 100;

interface Answer {
  readonly status?: number;
  readonly error?: ErrorCause;
  readonly timed_out?: boolean;
  readonly _shards?: { readonly total: number; readonly successful: number };
}

export interface RefusedDocuments {
  readonly count: number;
  readonly some: readonly { readonly urn: string; readonly why: string }[];
}

/** Runs searches on the live index. An answer that lacks a shard is a failure; the error of one search is given as it is. */
export async function searchAll(
  { connection, alias }: Indices,
  bodies: readonly object[],
  options: { readonly signal?: AbortSignal; readonly timeoutMs: number },
): Promise<unknown[]> {
  const lines = bodies.map((body) => `{}\n${JSON.stringify(body)}\n`).join('');
  const attempt = async (): Promise<Answer[]> => {
    const { status, body } = await connection.send<{ responses: Answer[] }>(
      (client) => client.msearch({ index: alias, body: lines as never }),
      { ...options, accept: [413] },
    );
    if (status === 413)
      throw new Failure(
        'tooLarge',
        `the query, with the caller's access rules, is ${Buffer.byteLength(lines)} bytes, and more than OpenSearch takes: raise http.max_content_length there, or the limit of a proxy before it`,
      );
    return body.responses;
  };
  let answers = await attempt();
  // A rebuild may have replaced the index in the middle of the search.
  if (answers.some((answer) => isPartial(answer) || isGone(answer))) answers = await attempt();
  if (answers.some(({ error }) => error?.type === 'index_not_found_exception')) throw noIndexYet();
  if (answers.some(isPartial)) throw unavailable('could not search every shard');
  return answers;
}

function isPartial({ timed_out: timedOut, _shards: shards }: Answer): boolean {
  return timedOut === true || (shards !== undefined && shards.successful < shards.total);
}

function isGone({ status = 200 }: Answer): boolean {
  return status === 404 || status >= 500;
}

export function noIndexYet(): Error {
  return unavailable('has no index of this catalog yet. It is being built: try again');
}

export async function refusedDocuments({ connection, alias }: Indices, signal: AbortSignal): Promise<RefusedDocuments> {
  type Hits = { total: { value: number }; hits: { _source: { note: RefusedDocuments['some'][number] } }[] };
  const search = { query: { exists: { field: 'refused' } }, size: MAX_REFUSED_LISTED, track_total_hits: true };
  const { body } = await connection.send<{ hits: Hits }>((client) => client.search({ index: alias, body: search }), {
    ...QUICK,
    signal,
  });
  return { count: body.hits.total.value, some: body.hits.hits.map(({ _source }) => _source.note) };
}
