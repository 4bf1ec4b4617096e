import { checkInterrupt } from '#core/search';

// SQLite's driver cannot stop a statement from outside, so its scans read the flag too.

export { checkInterrupt, watchFlag } from '#core/search';

/** `checkInterrupt` as a function of SQL. It is always true. */
export function notInterrupted(): number {
  checkInterrupt();
  return 1;
}

/** A condition that is always true, and checks on one row in 64: a call from SQLite costs more than reading a row. */
export function interruptible(rowId: string, sqlFunction = 'not_interrupted'): string {
  return `(${rowId} & 63 OR ${sqlFunction}(${rowId}))`;
}
