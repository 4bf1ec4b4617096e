import type { Client } from '../client.js';
import { note } from '../terminal/print.js';

/** In the middle of a run the catalog holds some of its lineage and not the rest, which was never true of anything. */
export async function warnOfRunsUnderWay(client: Client, asOf: string | undefined): Promise<void> {
  if (asOf === undefined) return;
  for (const { runId, before, after } of (await client.call('GET /api/v1/moment', { asOf })).runs) {
    const start = before === undefined ? '' : `--as-of ${before} is just before it, and `;
    note(`warning: the run ${runId} was under way at that moment; ${start}--as-of ${after} is just after it`);
  }
}
