import { Injectable } from '@nestjs/common';
import { ProposalSink, type Receipt, type Submission } from '#core/catalog';
import type { Accepted, Outcome, Proposal, RejectionCode, Unreadable } from '#core/events';
import { stringifyJson } from '#base/json';
import { Failure } from '#base/errors';
import { Freshness } from '../reads/freshness.js';
import { CoordinatorLink } from './coordinator-link.js';

type Result = Accepted | { status: 'rejected'; urn?: string; aspectName?: string; error: string; code?: RejectionCode };

/** Writes through the coordinator's `/api/v1/proposals`, with the caller's credential. */
@Injectable()
export class RemoteSink extends ProposalSink {
  constructor(
    private readonly link: CoordinatorLink,
    private readonly freshness: Freshness,
  ) {
    super();
  }

  async submit({ proposals, principal: { credential }, atomic, dryRun = false }: Submission): Promise<Receipt> {
    const request = {
      method: 'POST',
      path: `/api/v1/proposals?atomic=${atomic}&dryRun=${dryRun}`,
      headers: { 'content-type': 'application/json', ...(credential && { authorization: credential }) },
      body: stringifyJson(proposals.map(toMcp)),
    };
    const { sequence, results } = (await this.link.ask(request, [200, 422])) as unknown as {
      sequence: number;
      results: Result[];
    };
    // The request that wrote may go on to read, and its own check of the head came before this write.
    await this.freshness.waitFor(sequence, 'native');
    return { sequence, outcomes: results.map(toOutcome) };
  }
}

function toMcp(proposal: Proposal | Unreadable): object {
  if ('unreadable' in proposal) throw new Failure('invalid', proposal.unreadable);
  const { urn, entityKey, value, edit, range, ...same } = proposal;
  if (edit ?? range) throw new Error('an edit or a range can only be submitted on a coordinator');
  const generic = (json: unknown): object | undefined => (json === undefined ? undefined : { json });
  return { ...same, entityUrn: urn, entityKeyAspect: generic(entityKey), aspect: generic(value) };
}

function toOutcome(result: Result): Outcome {
  if (result.status !== 'rejected') return result;
  const { urn, aspectName, error: message, code = 'invalid' } = result;
  return { status: 'rejected', urn, aspectName, rejection: { code, message, stage: 'decide' } };
}
