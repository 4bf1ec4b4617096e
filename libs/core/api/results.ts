import type { Outcome } from '#core/events';
import type { ProposalResult } from './proposals.js';

export function resultOf(outcome: Outcome): ProposalResult {
  if (outcome.status !== 'rejected') return outcome;
  const { rejection, ...rest } = outcome;
  return { ...rest, error: rejection.message, code: rejection.code };
}

/** The inverse, but for the stage of a rejection, which a result does not carry. */
export function outcomeOf({
  status,
  urn = '',
  aspectName = '',
  error = '',
  code = 'invalid',
  ...rest
}: ProposalResult): Outcome {
  if (status !== 'rejected') return { ...rest, status, urn, aspectName };
  return { status, urn, aspectName, rejection: { code, message: error, stage: 'decide' } };
}
