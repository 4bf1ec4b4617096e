import type { Principal } from '#core/access';
import type { ProposalSink } from '#core/catalog';
import type { Proposal } from '#core/events';
import { Failure } from '#base/errors';

/** Gives the table's new version, or 0 if nothing changed. */
export async function commitTable(sink: ProposalSink, principal: Principal, proposal: Proposal): Promise<number> {
  const { outcomes } = await sink.submit({ proposals: [proposal], principal, atomic: true });
  const [outcome] = outcomes;
  if (outcome?.status !== 'rejected') return outcome?.status === 'applied' ? (outcome.version ?? 0) : 0;
  const { code, message } = outcome.rejection;
  throw new Failure(code === 'aborted' ? 'invalid' : code, message);
}
