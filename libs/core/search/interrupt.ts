// A synchronous query cannot be stopped from outside, so it stops itself: its loops and scans read a shared flag.

let flag: Int32Array = new Int32Array(1);

/** From now on this thread's queries stop while the flag is set. */
export function watchFlag(shared: Int32Array): void {
  flag = shared;
}

/** Belongs in every loop whose length a caller or the data decides. */
export function checkInterrupt(): void {
  if (Atomics.load(flag, 0) !== 0) throw new Error('the query was interrupted');
}
