import { Failure, LIMITS } from '#base/errors';
import { queryTimedOut } from '#core/catalog';

/** Runs one query at a time. */
export interface Reader<Query> {
  run(query: Query): Promise<unknown>;
  /** Makes the running query fail soon. */
  interrupt(): void;
  warmUp(): Promise<unknown>;
}

export interface QueryOptions {
  /** Its reason is what the query then fails with. */
  readonly signal?: AbortSignal;
  /** Waiting counts too. */
  readonly timeoutMs?: number;
}

interface Job<Query> {
  readonly query: Query;
  readonly arrived: number;
  /** The longest that it has run before an interruption: all that is known of its weight. */
  ranMs: number;
  ended: boolean;
  readonly resolve: (answer: unknown) => void;
  readonly reject: (error: unknown) => void;
}

interface Run<Query> {
  readonly job: Job<Query>;
  readonly reader: Reader<Query>;
  readonly since: number;
  interrupted: boolean;
}

const MAX_READERS = 3;
/** A query that has run this long gives way to one that has not run yet. */
const HEAVY_AFTER_MS = 100;
const RECHECK_MS = 20;
/** Past this wait the newest query goes first, so that a flood of heavy ones need not all be tried before it. */
const BACKLOG_MS = 1000;

/**
 * Shares a few readers among queries whose cost is unknown until they run. The query that has run least goes first. When
 * heavy ones hold every reader, the latest of them is interrupted and begins again later, and another reader is started if
 * there may be one. Once two readers are up, the query that began first keeps its own, so heavy queries end too.
 */
export class QueryPool<Query, Kind extends Reader<Query>> {
  private readonly readers: Kind[];
  private readonly busy = new Map<Kind, Promise<void>>();
  /** In the order in which they began. */
  private readonly runs = new Set<Run<Query>>();
  private readonly waiting = new Set<Job<Query>>();
  private recheck?: NodeJS.Timeout;
  private pauses = 0;

  constructor(private readonly newReader: () => Kind) {
    this.readers = [newReader()];
  }

  get load(): { readonly running: number; readonly waiting: number } {
    return { running: this.runs.size, waiting: this.waiting.size };
  }

  /** Fails as `overloaded` if it gets no turn, and as `tooLarge` if it uses up its time. */
  async run(query: Query, { signal, timeoutMs }: QueryOptions = {}): Promise<unknown> {
    signal?.throwIfAborted();
    let job!: Job<Query>;
    const answer = new Promise((resolve, reject) => {
      job = { query, arrived: performance.now(), ranMs: 0, ended: false, resolve, reject };
    });
    const abort = (): void => this.cancel(job, signal?.reason);
    const timer = timeoutMs && setTimeout(() => this.cancel(job, this.timedOut(job, timeoutMs)), timeoutMs);
    signal?.addEventListener('abort', abort);
    this.enqueue(job);
    this.dispatch();
    try {
      return await answer;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Interrupts the running queries, which begin again after the work. */
  async whileIdle(work: (readers: readonly Kind[]) => Promise<void>): Promise<void> {
    this.pauses++;
    try {
      for (const run of this.runs) interrupt(run);
      await Promise.all(this.busy.values());
      await work(this.readers);
    } finally {
      this.pauses--;
      this.dispatch();
    }
  }

  /** A full queue loses its heaviest query, or among equals its newest. */
  private enqueue(job: Job<Query>): void {
    if (this.waiting.add(job).size <= LIMITS.waitingQueries) return;
    const heaviest = [...this.waiting].reduce((most, each) => (each.ranMs >= most.ranMs ? each : most));
    const why = `this server is at its limit of ${LIMITS.waitingQueries} waiting queries: try again shortly`;
    this.cancel(heaviest, new Failure('overloaded', why));
  }

  private cancel(job: Job<Query>, reason: unknown): void {
    job.ended = true;
    job.reject(reason);
    this.waiting.delete(job);
    for (const run of this.runs) if (run.job === job) interrupt(run);
  }

  private timedOut(job: Job<Query>, timeoutMs: number): Failure {
    const run = [...this.runs].find((each) => each.job === job);
    if ((run ? weightOf(run) : job.ranMs) >= timeoutMs / 2) return queryTimedOut(timeoutMs);
    return new Failure(
      'overloaded',
      `other queries took most of this one's limit of ${timeoutMs / 1000} s: try again shortly`,
    );
  }

  private dispatch(): void {
    clearTimeout(this.recheck);
    if (this.pauses > 0) return;
    for (let job = this.next(); job; job = this.next()) {
      const reader = this.readers.find((each) => !this.busy.has(each));
      if (!reader) {
        this.makeRoomFor(job);
        this.recheck = setTimeout(() => this.dispatch(), RECHECK_MS);
        return;
      }
      this.waiting.delete(job);
      this.occupy(reader, this.perform(job, reader));
    }
  }

  private next(): Job<Query> | undefined {
    const backlogSince = performance.now() - BACKLOG_MS;
    let [best, newestFirst] = [undefined as Job<Query> | undefined, false];
    for (const job of this.waiting) {
      newestFirst ||= job.ranMs === 0 && job.arrived < backlogSince;
      if (!best || job.ranMs < best.ranMs || (newestFirst && job.ranMs === 0)) best = job;
    }
    return best;
  }

  private makeRoomFor(job: Job<Query>): void {
    const runs = [...this.runs];
    // The factor keeps two heavy queries from taking a reader from each other for ever.
    const heavyFrom = Math.max(HEAVY_AFTER_MS, 2 * job.ranMs);
    if (runs.length === 0 || runs.some((run) => run.interrupted || weightOf(run) < heavyFrom)) return;
    if (this.readers.length < MAX_READERS && runs.length === this.readers.length) {
      const reader = this.newReader();
      this.readers.push(reader);
      // A fault here is met again, and reported, by the reader's first query.
      this.occupy(
        reader,
        reader.warmUp().catch(() => undefined),
      );
    }
    const latest = runs.at(-1);
    if (latest) interrupt(latest);
  }

  private occupy(reader: Kind, work: Promise<unknown>): void {
    const freed = work.then(() => {
      this.busy.delete(reader);
      this.dispatch();
    });
    this.busy.set(reader, freed);
  }

  private async perform(job: Job<Query>, reader: Kind): Promise<void> {
    const run = { job, reader, since: performance.now(), interrupted: false };
    this.runs.add(run);
    try {
      job.resolve(await reader.run(job.query));
    } catch (error) {
      job.ranMs = weightOf(run);
      if (run.interrupted && !job.ended) this.enqueue(job);
      else job.reject(error);
    }
    this.runs.delete(run);
  }
}

function weightOf<Query>({ job, since }: Run<Query>): number {
  return Math.max(job.ranMs, performance.now() - since);
}

function interrupt<Query>(run: Run<Query>): void {
  run.interrupted = true;
  run.reader.interrupt();
}
