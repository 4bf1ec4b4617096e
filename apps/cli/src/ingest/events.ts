import type { ProposalResult } from '#core/api';
import type { Client } from '../client.js';

interface BatchReply {
  readonly failed_events: readonly { readonly index: number; readonly reason: string }[];
  readonly unchanged: readonly number[];
}

/** Sends OpenLineage events, and gives a result for each. */
export async function postEvents(
  client: Client,
  events: readonly string[],
  { runId, dryRun }: { runId?: string; dryRun?: boolean },
): Promise<ProposalResult[]> {
  if (dryRun) return events.map(() => ({ status: 'rejected', error: 'a dry run cannot try an OpenLineage event' }));
  const reply = await client.post<BatchReply>('/api/v1/lineage/batch', { runId }, `[${events.join(',')}]`);
  const results = events.map((): ProposalResult => ({ status: 'applied' }));
  for (const index of reply.unchanged) results[index] = { status: 'unchanged' };
  for (const { index, reason } of reply.failed_events) results[index] = { status: 'rejected', error: reason };
  return results;
}
