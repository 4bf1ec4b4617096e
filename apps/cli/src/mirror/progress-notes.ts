import { note } from '../terminal/print.js';

const INTERVAL_MS = 10_000;

/** These commands run for hours, often into a log, so progress is a line every few seconds. */
export function progressNotes(): (line: string) => void {
  let last = performance.now();
  return (line) => {
    if (performance.now() - last < INTERVAL_MS) return;
    last = performance.now();
    note(line);
  };
}
