import { batchesBySize } from '#base/bytes';
import { describe, refusal, type Connection, type ErrorCause } from '../connection.js';
import { standIn, type OutgoingDocument } from './outbox.js';

export interface BulkTarget {
  readonly connection: Connection;
  /** The index's fence. */
  readonly alias: string;
  /** The sequence that the writes are the state at. */
  readonly version: number;
  readonly signal: AbortSignal;
}

interface Item {
  readonly index: { readonly status: number; readonly error?: ErrorCause };
}

type Refused = [OutgoingDocument, ErrorCause];

/**
 * A node answers 429 to a request that is larger than a tenth of its heap, however often it is sent. These fit the smallest usual
 * heap, of 512 MB. A larger document than `BATCH_BYTES` travels alone.
 */
const [BATCH_BYTES, MAX_DOCUMENT_BYTES] = [8 * 2 ** 20, 32 * 2 ** 20];

const bytesOf = ({ json }: OutgoingDocument): number => Buffer.byteLength(json);

/** Writes all, but leaves a document of a later version as it is. One that OpenSearch refuses is replaced by a stand-in. */
export async function writeAll(target: BulkTarget, writes: readonly OutgoingDocument[]): Promise<void> {
  const refused = writes.filter((write) => bytesOf(write) > MAX_DOCUMENT_BYTES).map(tooLarge);
  const fitting = writes.filter((write) => bytesOf(write) <= MAX_DOCUMENT_BYTES);
  for (const batch of batchesBySize(fitting, bytesOf, BATCH_BYTES)) refused.push(...(await send(target, batch)));
  const standIns = refused.map(([document, error]) => standIn(document, describe(error)));
  const [again] = await send(target, standIns);
  if (again) throw refusal(400, again[1]);
}

async function send(target: BulkTarget, writes: readonly OutgoingDocument[]): Promise<Refused[]> {
  if (writes.length === 0) return [];
  const { connection, alias, version, signal } = target;
  const lines = writes.map(({ id, json }) => {
    const action = JSON.stringify({ index: { _id: id, version, version_type: 'external_gte' } });
    return `${action}\n${json}\n`;
  });
  const request = { index: alias, require_alias: true, filter_path: 'items.*.status,items.*.error' };
  const { status, body } = await connection.send<{ items: Item[] }>(
    (client) => client.bulk({ ...request, body: lines.join('') as never }),
    { signal, accept: [413] },
  );
  if (status === 413) return sendInHalves(target, writes);
  return writes.flatMap((write, at) => {
    const { status = 500, error } = body.items[at]?.index ?? {};
    if (status < 300 || status === 409) return [];
    if (status === 400 && error) return [[write, error]];
    throw refusal(status, error);
  });
}

async function sendInHalves(target: BulkTarget, writes: readonly OutgoingDocument[]): Promise<Refused[]> {
  if (writes.length > 1) {
    const half = writes.length >> 1;
    return [...(await send(target, writes.slice(0, half))), ...(await send(target, writes.slice(half)))];
  }
  return writes.map(tooLarge);
}

function tooLarge(write: OutgoingDocument): Refused {
  return [write, { type: 'too large', reason: `${bytesOf(write)} bytes` }];
}
