import { Failure } from '#base/errors';
import { describeRejections, type Outcome } from '#core/events';

/** A synchronous request is all or nothing. */
export function requireAccepted(outcomes: readonly Outcome[]): void {
  const culprits = describeRejections(outcomes);
  if (culprits) throw failureOf(outcomes, outcomes.length > 1 ? `${culprits}\nNothing was applied.` : culprits);
}

/**
 * An asynchronous request fails only for what Check refuses. DataHub never reports the later faults, so an ingestion that
 * passes there must pass here; those are stored as rejections.
 */
export function requireChecked(outcomes: readonly Outcome[]): void {
  const culprits = describeRejections(outcomes);
  if (!outcomes.some((outcome) => outcome.status === 'rejected' && outcome.rejection.stage === 'check')) return;
  const rest = outcomes.filter(({ status }) => status !== 'rejected').length;
  throw failureOf(
    outcomes,
    rest > 0 ? `${culprits}\nThe rest were applied (${rest} of ${outcomes.length}).` : culprits,
  );
}

function failureOf(outcomes: readonly Outcome[], message: string): Failure {
  const forbidden = outcomes.some((outcome) => outcome.status === 'rejected' && outcome.rejection.code === 'forbidden');
  return new Failure(forbidden ? 'forbidden' : 'rejected', message);
}
