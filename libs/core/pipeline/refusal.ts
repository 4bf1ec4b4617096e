import type { Problem } from '#base/errors';
import type { Rejected, Rejection, RejectionCode } from '#core/events';

const MAX_PROBLEMS = 10;

/** Ends the work on one proposal. It never leaves the pipeline: callers get a `Rejected` outcome. */
export class Refusal extends Error {
  constructor(
    readonly code: RejectionCode,
    message: string,
  ) {
    super(message);
  }
}

/** Rethrows whatever is not a refusal, since that is a fault of ours. */
export function rejectedBy(
  error: unknown,
  stage: Rejection['stage'],
  about: { urn?: string; aspectName?: string },
): Rejected {
  if (!(error instanceof Refusal)) throw error;
  return {
    status: 'rejected',
    urn: about.urn,
    aspectName: about.aspectName,
    rejection: { code: error.code, message: error.message, stage },
  };
}

/** Each as `ownership.owners[0].type: <cause>`. */
export function describeProblems(aspectName: string, problems: readonly Problem[]): string[] {
  if (problems.length === 0) return [];
  const lines = problems
    .slice(0, MAX_PROBLEMS)
    .map(({ path, message }) => `${aspectName}${path ? '.' : ''}${path}: ${message}`);
  return problems.length > MAX_PROBLEMS ? [...lines, `and ${problems.length - MAX_PROBLEMS} more`] : lines;
}
