/** The changes that share a run id. */
export interface Run {
  readonly runId: string;
  readonly actor: string;
  /** How many it logged, trimmed ones included. */
  readonly changes: number;
  readonly firstSequence: number;
  readonly lastSequence: number;
  readonly startedAt: number;
  readonly endedAt: number;
}
