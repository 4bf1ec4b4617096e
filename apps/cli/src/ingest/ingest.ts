import { randomBytes } from 'node:crypto';
import { Failure, LIMITS } from '#base/errors';
import type { ProposalResult, ProposalsReply } from '#core/api';
import type { Client } from '../client.js';
import { batchesOf, type BatchLimits } from './batches.js';
import { entriesOf, type Entry } from './entries.js';
import type { Source } from './sources.js';
import { count, emptyTally, type Tally } from './tally.js';

export interface SendOptions {
  readonly runId?: string;
  readonly dryRun?: boolean;
  readonly onProgress?: (bytesRead: number, tally: Tally) => void;
  readonly onReply?: (reply: ProposalsReply) => void;
}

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
    defaultRunId: newRunId(),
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

async function send(client: Client, batch: readonly Entry[], options: SendOptions, tally: Tally): Promise<void> {
  const mcps = batch.flatMap((entry) => ('mcp' in entry ? entry.mcp : []));
  const results = (await resultsOf(client, mcps, options)).reverse();
  for (const entry of batch) {
    const result = 'mcp' in entry ? results.pop() : ({ status: 'rejected', error: entry.error } as const);
    if (!result) throw new Failure('unavailable', 'the server did not answer for every proposal');
    count(tally, entry, result);
  }
}

/** A request that is refused whole, by a limit or by a proxy, is halved until the culprit stands alone. */
async function resultsOf(client: Client, mcps: readonly string[], options: SendOptions): Promise<ProposalResult[]> {
  if (mcps.length === 0) return [];
  try {
    const query = { atomic: false, dryRun: options.dryRun };
    const reply = await client.call('POST /api/v1/proposals', query, `[${mcps.join(',')}]`);
    options.onReply?.(reply);
    return [...reply.results];
  } catch (error) {
    if (!(error instanceof Failure && ['invalid', 'tooLarge'].includes(error.code))) throw error;
    if (mcps.length === 1) return [{ status: 'rejected', error: error.message }];
    const half = Math.ceil(mcps.length / 2);
    const first = await resultsOf(client, mcps.slice(0, half), options);
    return [...first, ...(await resultsOf(client, mcps.slice(half), options))];
  }
}

function newRunId(): string {
  return `ingest-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}-${randomBytes(2).toString('hex')}`;
}
