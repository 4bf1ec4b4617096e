/** `aborted` marks a good proposal of an atomic request in which another was rejected. */
export type RejectionCode = 'invalid' | 'forbidden' | 'notFound' | 'conflict' | 'precondition' | 'tooLarge' | 'aborted';

export interface Rejection {
  readonly code: RejectionCode;
  /** Names the field and the cause, but not the proposal's index or URN. */
  readonly message: string;
  readonly stage: 'check' | 'decide';
}

/** How one proposal ended. */
export type Outcome = Accepted | Rejected;

export interface Accepted {
  readonly status: 'applied' | 'unchanged';
  readonly urn: string;
  readonly aspectName: string;
  readonly version?: number;
  readonly warnings?: readonly string[];
}

export interface Rejected {
  readonly status: 'rejected';
  readonly urn?: string;
  readonly aspectName?: string;
  readonly rejection: Rejection;
}

/** Names each proposal that is itself at fault, by index, URN and cause. Empty if none is. */
export function describeRejections(outcomes: readonly Outcome[], max = 20): string {
  const culprits = outcomes.flatMap((outcome, index) => {
    if (outcome.status !== 'rejected' || outcome.rejection.code === 'aborted') return [];
    return [`proposal ${index}${outcome.urn ? ` (${outcome.urn})` : ''}: ${outcome.rejection.message}`];
  });
  const rest = culprits.length > max ? [`and ${culprits.length - max} more`] : [];
  return [...culprits.slice(0, max), ...rest].join('\n');
}
