import { randomBytes } from 'node:crypto';
import { Failure, LIMITS } from '#base/errors';
import type { ProposalResult, ProposalsReply } from '#core/api';
import type { Client } from '../client.js';
import { batchesOf, type BatchLimits } from './batches.js';
import { entriesOf, textOf, type Entry } from './entries.js';
import { postEvents } from './events.js';
import type { Source } from './sources.js';
import { count, emptyTally, type Tally } from './tally.js';

export interface SendOptions {
  readonly runId?: string;
  readonly dryRun?: boolean;
  readonly onProgress?: (bytesRead: number, tally: Tally) => void;
  readonly onReply?: (reply: ProposalsReply) => void;
}

type Post = (texts: readonly string[]) => Promise<readonly ProposalResult[]>;

const WRITE_BATCH: BatchLimits = { proposals: 1000, bytes: 4 * 2 ** 20 };
const PIPE_BATCH: BatchLimits = { ...WRITE_BATCH, lingerMs: 500 };
/** A dry run stores nothing, so a proposal sees the earlier ones only within one request. */
const DRY_BATCH: BatchLimits = { proposals: LIMITS.proposalsPerRequest, bytes: LIMITS.requestBytes - 2 };

/**
 * Sends the sources' proposals, each standing alone. One request is on its way at a time, which keeps the order of the
 * files, while the next is being read.
 */
export async function ingest(client: Client, sources: readonly Source[], options: SendOptions): Promise<Tally> {
  const tally = emptyTally();
  let bytesRead = 0;
  const entries = entriesOf(sources, {
    runId: options.runId,
    defaultRunId: newRunId('ingest'),
    onBytes: (bytes) => (bytesRead += bytes),
    onFault: (fault) => tally.brokenFiles.push(fault),
  });
  const fromPipe = sources.some(({ bytes }) => bytes === undefined);
  const batches = batchesOf(entries, options.dryRun ? DRY_BATCH : fromPipe ? PIPE_BATCH : WRITE_BATCH);

  for (let next = await batches.next(); !next.done;) {
    const batch = next.value;
    const bytesInBatches = bytesRead;
    const sending = send(client, batch, options, tally);
    const reading = batches.next();
    try {
      await sending;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const done = tally.applied + tally.unchanged + tally.rejected;
      const place = done > 0 ? `. Stopped at ${batch[0]?.file}:${batch[0]?.line}` : '';
      return { ...tally, stopped: error.message + place };
    }
    options.onProgress?.(bytesInBatches, tally);
    next = await reading;
  }
  return tally;
}

/** Proposals and events go to different routes, so a batch that holds both is sent in stretches. */
async function send(client: Client, batch: readonly Entry[], options: SendOptions, tally: Tally): Promise<void> {
  const sendable = batch.filter((entry) => 'runId' in entry);
  const isEvent = sendable.map((entry) => 'event' in entry);
  const results: ProposalResult[] = [];
  for (let start = 0, end = 0; start < sendable.length; start = end) {
    const runId = sendable[start]?.runId;
    while (end < sendable.length && isEvent[end] === isEvent[start]) end++;
    const post: Post = isEvent[start]
      ? (texts) => postEvents(client, texts, { runId, dryRun: options.dryRun })
      : (texts) => postProposals(client, texts, options);
    results.push(...(await resultsOf(post, sendable.slice(start, end).map(textOf))));
  }
  results.reverse();
  for (const entry of batch) {
    const result = 'error' in entry ? ({ status: 'rejected', error: entry.error } as const) : results.pop();
    if (!result) throw new Failure('unavailable', 'the server did not answer for every proposal');
    count(tally, entry, result);
  }
}

async function postProposals(client: Client, mcps: readonly string[], options: SendOptions): ReturnType<Post> {
  const query = { atomic: false, dryRun: options.dryRun };
  const reply = await client.call('POST /api/v1/proposals', query, `[${mcps.join(',')}]`);
  options.onReply?.(reply);
  return reply.results;
}

/** A request that is refused whole, by a limit or by a proxy, is halved until the culprit stands alone. */
export async function resultsOf(post: Post, texts: readonly string[]): ReturnType<Post> {
  try {
    return await post(texts);
  } catch (error) {
    if (!(error instanceof Failure && ['invalid', 'tooLarge'].includes(error.code))) throw error;
    if (texts.length === 1) return [{ status: 'rejected', error: error.message }];
    const half = Math.ceil(texts.length / 2);
    const first = await resultsOf(post, texts.slice(0, half));
    return [...first, ...(await resultsOf(post, texts.slice(half)))];
  }
}

export function newRunId(command: string): string {
  return `${command}-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}-${randomBytes(2).toString('hex')}`;
}
