import type { Change, Cursor } from '#events';
import type { Head } from './rows.js';

const MOST_CHANGES = 1000;
const MOST_VALUE_LENGTH = 1024 * 1024;
/** Bounds how long another coordinator's commit can go unnoticed if its notification is lost. */
const FRESH_MS = 1000;

/** Whole requests that end at the head of the log, as it was when they committed. */
export interface Tail {
  readonly changes: readonly Change[];
  readonly head: Head;
}

/** This process's latest commits, so that a follower that keeps up costs the database nothing. */
export class LogTail {
  private changes: Change[] = [];
  private length = 0;
  private latest?: { head: Head; at: number };

  /** Takes a transaction that has committed. A purge or a trim rewrites the past, so nothing before it is kept. */
  add({ changes, head }: Tail): void {
    const [first] = changes;
    if (!first) return;
    const length = changes.reduce((sum, { value }) => sum + (value?.length ?? 0), 0);
    const fits = (count: number, size: number): boolean => count <= MOST_CHANGES && size <= MOST_VALUE_LENGTH;
    const continues = first.previousId === this.latest?.head.id;
    if (!continues || !fits(this.changes.length + changes.length, this.length + length)) this.clear();
    if (!fits(changes.length, length) || changes.some(({ kind }) => kind === 'purge' || kind === 'trim'))
      return this.clear();
    this.changes.push(...changes);
    this.length += length;
    this.latest = { head, at: performance.now() };
  }

  /** All that follows a cursor of this log, which may be nothing; or `undefined` if only the database can tell. */
  after({ sequence, id }: Cursor, announced: number): Tail | undefined {
    const { changes, latest } = this;
    if (latest?.head.sequence !== announced || performance.now() - latest.at > FRESH_MS) return undefined;
    const { head } = latest;
    if (sequence === head.sequence) return id === head.id ? { changes: [], head } : undefined;
    const start = changes.length - (head.sequence - sequence);
    return changes[start]?.previousId === id ? { changes: changes.slice(start), head } : undefined;
  }

  private clear(): void {
    [this.changes, this.length, this.latest] = [[], 0, undefined];
  }
}
