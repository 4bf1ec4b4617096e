import type { Change, Cursor } from '#core/events';
import type { Head } from './rows.js';

/** Room for as many usual changes as the replica inside `serve` may be behind. */
const MAX_BYTES = 8 * 1024 * 1024;
const CHANGE_BYTES = 500;
/** Bounds how long another coordinator's commit can go unnoticed if its notification is lost. */
const FRESH_MS = 1000;
/** A waiting follower asks every second, so after this long there is none. */
const WANTED_MS = 3000;

/** Whole requests that end at the head of the log, as it was when they committed. */
export interface Tail {
  readonly changes: readonly Change[];
  readonly head: Head;
}

/** About `limit` of its changes, going on to the end of the last one's request. */
export function firstRequests({ changes, head }: Tail, limit: number): Tail {
  const last = changes.findIndex(({ endsRequest }, at) => endsRequest && at + 1 >= limit);
  return { changes: last < 0 ? changes : changes.slice(0, last + 1), head };
}

/** This process's latest commits, so that a follower that keeps up costs the database nothing. */
export class LogTail {
  private commits: (Tail & { bytes: number; at: number })[] = [];
  private bytes = 0;
  private askedAt = -Infinity;

  /** Takes a transaction that has committed. A purge or a trim rewrites the past, so nothing before it is kept. */
  add({ changes, head }: Tail): void {
    const [first] = changes;
    if (!first) return;
    const at = performance.now();
    const keeps = at - this.askedAt < WANTED_MS && !changes.some(({ kind }) => kind === 'purge' || kind === 'trim');
    if (!keeps || first.previousId !== this.commits.at(-1)?.head.id) [this.commits, this.bytes] = [[], 0];
    if (!keeps) return;
    const bytes = changes.reduce(
      (sum, each) => sum + CHANGE_BYTES + each.systemMetadata.length + (each.value?.length ?? 0),
      0,
    );
    this.commits.push({ changes, head, bytes, at });
    for (this.bytes += bytes; this.bytes > MAX_BYTES;) this.bytes -= this.commits.shift()?.bytes ?? 0;
  }

  /** The commits after a cursor of this log, which may be none; or `undefined` if only the database can tell. */
  after({ sequence, id }: Cursor, announced: number): Tail | undefined {
    this.askedAt = performance.now();
    const last = this.commits.at(-1);
    if (last?.head.sequence !== announced || this.askedAt - last.at > FRESH_MS) return undefined;
    const { head } = last;
    if (sequence >= head.sequence) return id === head.id ? { changes: [], head } : undefined;
    const start = this.commits.findLastIndex((commit) => commit.head.sequence <= sequence) + 1;
    const changes = this.commits
      .slice(start)
      .flatMap((commit) => commit.changes.filter((each) => each.sequence > sequence));
    return changes[0]?.previousId === id ? { changes, head } : undefined;
  }
}
