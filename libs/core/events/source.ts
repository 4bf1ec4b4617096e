/** What a run's UPSERT of a whole value leaves standing. */
export const KEEPS = ['edits', 'sources', 'nothing'] as const;
export type Keep = (typeof KEEPS)[number];
export const DEFAULT_KEEP: Keep = 'edits';

/** Starts the id of a run that holds one edit, so that its author can undo it. */
export const EDIT_RUN_PREFIX = 'edit-';

/** Starts the run id of a CSV import, which is made of edits and is listed like an ingestion. */
export const SHEET_RUN_PREFIX = `${EDIT_RUN_PREFIX}csv-`;

/** Starts the id of a run that holds what one run of a job, or one other OpenLineage event, has changed. */
export const JOB_RUN_PREFIX = 'openlineage-';

/** Whether the run is one save in the app. */
export function isSingleEdit(runId: string): boolean {
  return runId.startsWith(EDIT_RUN_PREFIX) && !runId.startsWith(SHEET_RUN_PREFIX);
}

/** Who states what a write holds: a person, the pipeline of a run, or a script that writes outside any run. */
export interface Source {
  readonly kind: 'edit' | 'pipeline' | 'script';
  /** A pipeline's name. For the other kinds, the actor. */
  readonly name: string;
}

/** A later run sent again what a change had stated. That logs nothing, and is noted once, for rollbacks to see. */
export interface Repeat {
  /** Of the change. */
  readonly sequence: number;
  readonly runId: string;
  /** The digest of one item's path, or empty for all that the change stated. */
  readonly item: string;
}
