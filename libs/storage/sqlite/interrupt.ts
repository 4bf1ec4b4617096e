// SQLite's driver cannot stop a statement from outside, so a query stops itself: its loops and scans read a shared flag.

let flag: Int32Array = new Int32Array(1);

/** From now on this thread's queries stop while the flag is set. */
export function watchFlag(shared: Int32Array): void {
  flag = shared;
}

/** Belongs in every loop whose length a caller or the data decides. */
export function checkInterrupt(): void {
  if (Atomics.load(flag, 0) !== 0) throw new Error('the query was interrupted');
}

/** `checkInterrupt` as a function of SQL. It is always true. */
export function notInterrupted(): number {
  checkInterrupt();
  return 1;
}

/** A condition that is always true, and checks on one row in 64: a call from SQLite costs more than reading a row. */
export function interruptible(rowId: string, sqlFunction = 'not_interrupted'): string {
  return `(${rowId} & 63 OR ${sqlFunction}(${rowId}))`;
}
