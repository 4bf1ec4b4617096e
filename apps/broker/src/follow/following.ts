import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Counter, Gauge, Registry } from 'prom-client';
import { messageOf } from '#base/errors';
import { Logger } from '#base/logger';
import { Backpressure } from '#core/catalog';
import { Readiness, Shutdown } from '#server/http';
import { Freshness } from '../reads/freshness.js';
import { Follower, WAYS } from './follower.js';
import { ReplicaManager } from './replica-manager.js';

const MAINTAIN_EVERY_MS = 3000;
/** An idle broker would otherwise learn of a revoked token or a lost coordinator only with its next request. */
const PROBE_EVERY_MS = 1000;
const START_TIMEOUT_MS = 5000;
const MAX_LAG_WHEN_READY = 20_000;

/** Runs the follower for as long as the server does, and reports on it in the log, `/ready` and `/metrics`. */
@Injectable()
export class Following implements OnApplicationBootstrap, OnApplicationShutdown {
  private maintenance?: NodeJS.Timeout;
  private probing?: NodeJS.Timeout;
  private refusalLogged?: string;
  private caughtUpOnce = false;
  private readonly failuresLogged = new Map<string, number>();

  constructor(
    private readonly manager: ReplicaManager,
    private readonly follower: Follower,
    private readonly freshness: Freshness,
    private readonly logger: Logger,
    shutdown: Shutdown,
    readiness: Readiness,
    backpressure: Backpressure,
    metrics: Registry,
  ) {
    readiness.add('replica', () => this.whyNotReady());
    backpressure.follow(() => (manager.position && !manager.fault ? manager.lag : 0));
    registerMetrics(metrics, manager, () => this.reportedLag());
    manager.on('moved', () => follower.restart());
    shutdown.signal.addEventListener('abort', () => void follower.stop());
  }

  /** Holds the start back for a short backlog, so that a server's first answers are whole. */
  async onApplicationBootstrap(): Promise<void> {
    await this.manager.start();
    this.follower.start();
    this.maintenance = setInterval(() => void this.maintain(), MAINTAIN_EVERY_MS);
    this.probing = setInterval(() => void this.probe(), PROBE_EVERY_MS);
    await this.manager.progress.until(() => this.hasCaughtUp() || this.follower.outage !== undefined, START_TIMEOUT_MS);
    // Starts the reader's thread and compiles its model. A fault here is met again, and reported, by the first real query.
    await this.manager.replica.query('summaries', [], null).catch(() => undefined);
  }

  async onApplicationShutdown(): Promise<void> {
    clearInterval(this.maintenance);
    clearInterval(this.probing);
    await this.follower.stop();
    await this.manager.close();
  }

  private async maintain(): Promise<void> {
    this.hasCaughtUp();
    for (const { plugin, count, sequence, message } of this.manager.state?.pluginFailures ?? []) {
      if (count !== this.failuresLogged.get(plugin))
        this.logger.warn('a plugin failed while indexing', { plugin, count, sequence, why: message });
      this.failuresLogged.set(plugin, count);
    }
    await this.manager
      .maintain()
      .catch((error: unknown) => this.logger.warn('the upkeep of the replica failed', { why: messageOf(error) }));
  }

  private async probe(): Promise<void> {
    await this.freshness.probe();
    const { refusal } = this;
    if (refusal === this.refusalLogged) return;
    this.refusalLogged = refusal;
    if (refusal) this.logger.error('this broker is refused the log, and is not ready', { why: refusal });
    else this.logger.info('this broker is given the log again');
    this.follower.pull();
  }

  private get refusal(): string | undefined {
    return this.manager.refusal ?? this.follower.refusal;
  }

  /** A backlog that is known is reported. That there is none, only a coordinator that answers can say. */
  private reportedLag(): number {
    const { head, headFailure, lag } = this.manager;
    const isInTouch = head !== undefined && headFailure === undefined && this.follower.outage === undefined;
    return isInTouch || lag > 0 ? lag : NaN;
  }

  private hasCaughtUp(): boolean {
    const { position, head, lag } = this.manager;
    return (this.caughtUpOnce ||= position !== undefined && head !== undefined && lag === 0);
  }

  /** A broker whose coordinator is down stays ready, because it still answers from its replica. */
  private whyNotReady(): string | undefined {
    const { state, divergence, fault, head, lag } = this.manager;
    const { outage } = this.follower;
    if (this.refusal) return this.refusal;
    if (!state) return `there is no replica yet${outage ? `: ${outage}` : ''}`;
    if (divergence) return `it is being rebuilt: ${divergence}`;
    if (fault) return `it cannot apply changes: ${fault}`;
    if (state.missingPlugins.length > 0) return `this process lacks ${state.missingPlugins.join('; ')}`;
    if (head === undefined) return outage ? undefined : 'it has not heard from the coordinator yet';
    return lag > MAX_LAG_WHEN_READY || !this.hasCaughtUp() ? `it is ${lag} changes behind` : undefined;
  }
}

function registerMetrics(registry: Registry, manager: ReplicaManager, lag: () => number): void {
  const registers = [registry];
  const changes = new Counter({
    name: 'cadastre_replica_changes_total',
    help: 'Changes applied, by the way that they came',
    labelNames: ['way'],
    registers,
  });
  for (const way of WAYS) changes.inc({ way }, 0);
  manager.on('applied', (way, count) => changes.inc({ way }, count));

  const rebuilds = new Counter({
    name: 'cadastre_replica_rebuilds_total',
    help: 'Rebuilt replicas swapped in',
    registers,
  });
  manager.on('rebuilt', () => rebuilds.inc());

  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge('cadastre_replica_sequence', 'The last change applied', () => manager.state?.cursor.sequence ?? 0);
  gauge('cadastre_replica_lag', 'Changes known to be in the log and not yet applied; NaN while that is unknown', lag);

  new Gauge({
    name: 'cadastre_replica_plugin_failures',
    help: 'Changes of this replica on which an MCL side effect or a read mutator failed',
    labelNames: ['plugin'],
    registers,
    collect() {
      this.reset();
      for (const { plugin, count } of manager.state?.pluginFailures ?? []) this.set({ plugin }, count);
    },
  });
}
