import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Counter, Histogram, Registry } from 'prom-client';
import { Failure, LIMITS } from '#base/errors';
import {
  Backpressure,
  LiveModel,
  ProposalSink,
  type BoundModel,
  type Consumption,
  type Receipt,
  type Submission,
} from '#core/catalog';
import type { Proposal } from '#core/events';
import { keysToPrefetch } from '#core/pipeline';
import { Database, DataError, HeadWatch, LogTransaction, type Prefetch } from '#storage/postgres';
import { KeyReaders } from '#server/http';
import { commitGroup, type Committed } from './commit-group.js';
import { FrequentReads } from './frequent-reads.js';
import { GroupQueue, type Waiting } from './group-queue.js';
import { deletesPoints, LargeDeletes } from './large-deletes.js';
import { ModelLog } from './model-log.js';
import { prepare, type ReadyRequest, type Unit } from './write-request.js';

/** Small enough that, under load, the next group is being parsed and checked while Postgres writes this one. */
const GROUP_BYTES = 1024 * 1024;
/** Decided and encoded in a few milliseconds. */
const GROUP_BYTES_BESIDE_READS = 128 * 1024;
const QUEUE_BYTES = 48 * 1024 * 1024;

type Job = Waiting<ReadyRequest, Committed>;

/** Checks proposals, groups them and commits them. Nothing is answered before its transaction has committed. */
@Injectable()
export class Writer extends ProposalSink implements BeforeApplicationShutdown {
  private readonly queue = new GroupQueue<ReadyRequest, Committed>(
    () => (this.readers.arePresent ? GROUP_BYTES_BESIDE_READS : GROUP_BYTES),
    (group) => this.commitOrSplit(group),
  );
  private readonly frequentReads = new FrequentReads();
  private readonly largeDeletes: LargeDeletes;
  private readonly proposals: Counter<'status'>;
  private readonly commitSeconds: Histogram;

  constructor(
    private readonly database: Database,
    private readonly watch: HeadWatch,
    private readonly liveModel: LiveModel,
    private readonly modelLog: ModelLog,
    private readonly backpressure: Backpressure,
    private readonly readers: KeyReaders,
    metrics: Registry,
  ) {
    super();
    this.largeDeletes = new LargeDeletes(this, database, backpressure);
    const registers = [metrics];
    this.proposals = new Counter({
      name: 'cadastre_proposals_total',
      help: 'Proposals, by how they ended',
      labelNames: ['status'],
      registers,
    });
    // Prometheus sees no increase in a series that begins with it.
    for (const status of ['applied', 'unchanged', 'rejected']) this.proposals.inc({ status }, 0);
    this.commitSeconds = new Histogram({
      name: 'cadastre_commit_seconds',
      help: 'Time to decide and commit one group',
      registers,
    });
  }

  async submit(submission: Submission<Proposal>): Promise<Receipt> {
    let ready = await this.check(submission);
    if (ready.units.some((unit) => unit.some(deletesPoints))) ready = await this.largeDeletes.shrink(ready);
    const committed = await this.queue.add(ready);
    if (!('outcomes' in committed)) throw new Error('a request without a stream was overtaken');
    return { ...committed, outcomes: committed.outcomes.flat() };
  }

  /** All that can be done without the lock. Throws if the request is too large, or the queue is full. */
  async check({ proposals, principal, atomic, detached, edit }: Submission<Proposal>): Promise<ReadyRequest> {
    if (proposals.length > LIMITS.proposalsPerRequest) {
      throw new Failure(
        'tooLarge',
        `${proposals.length} proposals are over the limit of ${LIMITS.proposalsPerRequest} a request`,
      );
    }
    if (this.queue.bytes > QUEUE_BYTES)
      throw new Failure('overloaded', 'more writes are waiting than this coordinator can hold: try again shortly');

    const units = atomic ? [{ proposals }] : proposals.map((proposal) => ({ proposals: [proposal] }));
    return prepare(this.usableModel(), { principal, units, edit, store: detached ? 'decide' : 'none' });
  }

  /** The `check` of `StreamIntake`. */
  async checkRecords({ records, principal, ...advance }: Consumption): Promise<() => Promise<boolean>> {
    let ready = await prepare(this.usableModel(), { principal, units: records, store: 'all', advance });
    if (ready.units.some((unit) => unit.some(deletesPoints))) ready = await this.largeDeletes.shrink(ready);
    return async () => 'outcomes' in (await this.queue.add(ready));
  }

  /** Runs other work under the lock on the log's head, with the model that is logged there, and tells followers of what it appends. */
  async locked<T>(work: (log: LogTransaction, bound: BoundModel) => Promise<T>, prefetch?: Prefetch): Promise<T> {
    for (;;) {
      const bound = this.usableModel();
      const done = await LogTransaction.run(
        this.database,
        async (log) =>
          log.head.modelSequence === bound.sequence
            ? { result: await work(log, bound), head: log.head, changes: log.appended }
            : undefined,
        prefetch,
      );
      if (done) {
        this.watch.committed(done);
        return done.result;
      }
      await this.modelLog.refresh();
    }
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.queue.idle();
  }

  private usableModel(): BoundModel {
    const bound = this.liveModel.current;
    if (bound.plugins.missing.length === 0) return bound;
    throw new Failure(
      'unavailable',
      `this coordinator takes no writes while it lacks a plugin: ${bound.plugins.missing.join('; ')}`,
    );
  }

  /** One request that the database or the pipeline cannot digest must not take its group with it. */
  private async commitOrSplit(group: readonly Job[]): Promise<void> {
    try {
      await this.commit(group);
    } catch (error) {
      const [only, ...others] = group;
      if (error instanceof Failure || !only) throw error;
      if (others.length > 0) for (const job of group) await this.commitOrSplit([job]).catch(job.reject);
      else if (error instanceof DataError)
        await this.commit([{ ...only, item: await this.withoutRefusedUnits(only.item) }]);
      else throw error;
    }
  }

  /** Tries each unit in a transaction that is rolled back, and turns those that the database refuses into rejections. */
  private async withoutRefusedUnits({ bound, request }: ReadyRequest): Promise<ReadyRequest> {
    const units: Unit[] = [];
    for (const unit of request.units) {
      const alone = await prepare(bound, {
        principal: request.principal,
        edit: request.edit,
        units: [unit],
        store: 'none',
      });
      const trial = this.locked((log) =>
        commitGroup(log, bound, [alone]).then(() => Promise.reject(new Error('only a trial'))),
      );
      const error = await trial.catch((thrown: unknown) => thrown);
      units.push(error instanceof DataError ? refusedBy(error, unit) : unit);
    }
    return prepare(bound, { ...request, units });
  }

  private async commit(group: readonly Job[]): Promise<void> {
    await this.backpressure.pause();
    const stopTimer = this.commitSeconds.startTimer();
    let ready = group.map(({ item }) => item);
    let results: Committed[] | undefined;
    while (!results) {
      const checkedUnder = this.usableModel();
      ready = await Promise.all(
        ready.map(async (each) => (each.bound === checkedUnder ? each : prepare(checkedUnder, each.request))),
      );
      const prefetch = {
        toLoad: { ...keysToPrefetch(ready, this.frequentReads.keys), scans: ready.flatMap(({ scans = [] }) => scans) },
        positions: ready.some(({ request }) => request.advance),
        onMiss: this.frequentReads.note,
      };
      results = await this.locked(
        async (log, bound) => (bound === checkedUnder ? commitGroup(log, bound, ready, prefetch) : undefined),
        prefetch,
      );
    }
    stopTimer();
    for (const [index, result] of results.entries()) {
      group[index]?.resolve(result);
    }
    this.count(results);
  }

  private count(results: readonly Committed[]): void {
    const counts = { applied: 0, unchanged: 0, rejected: 0 };
    for (const result of results) {
      if ('outcomes' in result) for (const unit of result.outcomes) for (const { status } of unit) counts[status]++;
    }
    for (const [status, count] of Object.entries(counts)) if (count > 0) this.proposals.inc({ status }, count);
  }
}

function refusedBy(error: DataError, unit: Unit): Unit {
  const unreadable = `the database refused it: ${error.message}`;
  return { ...unit, proposals: unit.proposals.map(({ urn, aspectName }) => ({ unreadable, urn, aspectName })) };
}
