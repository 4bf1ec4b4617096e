import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Counter, Gauge, Registry } from 'prom-client';
import { messageOf } from '#base/errors';
import { Logger } from '#base/logger';
import { Backpressure } from '#core/catalog';
import { Readiness, Shutdown } from '#server/http';
import { Follower, WAYS } from './follower.js';
import { ReplicaKeeper } from './replica-manager.js';

const MAINTAIN_EVERY_MS = 3000;
const START_TIMEOUT_MS = 5000;
const MAX_LAG_WHEN_READY = 20_000;

/** Runs the follower for as long as the server does, and reports on it in the log, `/ready` and `/metrics`. */
@Injectable()
export class Following implements OnApplicationBootstrap, OnApplicationShutdown {
  private maintenance?: NodeJS.Timeout;
  private caughtUpOnce = false;
  private readonly failuresLogged = new Map<string, number>();

  constructor(
    private readonly keeper: ReplicaKeeper,
    private readonly follower: Follower,
    private readonly logger: Logger,
    shutdown: Shutdown,
    readiness: Readiness,
    backpressure: Backpressure,
    metrics: Registry,
  ) {
    readiness.add('replica', () => this.whyNotReady());
    backpressure.follow(() => (keeper.position && !keeper.fault ? keeper.lag : 0));
    registerMetrics(metrics, keeper);
    keeper.on('moved', () => follower.restart());
    shutdown.signal.addEventListener('abort', () => void follower.stop());
  }

  /** Holds the start back for a short backlog, so that a server's first answers are whole. */
  async onApplicationBootstrap(): Promise<void> {
    await this.keeper.start();
    this.follower.start();
    this.maintenance = setInterval(() => void this.maintain(), MAINTAIN_EVERY_MS);
    await this.keeper.progress.until(() => this.hasCaughtUp() || this.follower.trouble !== undefined, START_TIMEOUT_MS);
    // Starts the reader's thread and compiles its model. A fault here is met again, and reported, by the first real query.
    await this.keeper.replica.query('summaries', [], null).catch(() => undefined);
  }

  async onApplicationShutdown(): Promise<void> {
    clearInterval(this.maintenance);
    await this.follower.stop();
    await this.keeper.close();
  }

  private async maintain(): Promise<void> {
    this.hasCaughtUp();
    for (const { plugin, count, sequence, message } of this.keeper.state?.pluginFailures ?? []) {
      if (count !== this.failuresLogged.get(plugin))
        this.logger.warn('a plugin failed while indexing', { plugin, count, sequence, why: message });
      this.failuresLogged.set(plugin, count);
    }
    await this.keeper
      .maintain()
      .catch((error: unknown) => this.logger.warn('the upkeep of the replica failed', { why: messageOf(error) }));
  }

  private hasCaughtUp(): boolean {
    const { position, head, lag } = this.keeper;
    return (this.caughtUpOnce ||= position !== undefined && head !== undefined && lag === 0);
  }

  /** A broker whose coordinator is down stays ready, because it still answers from its replica. */
  private whyNotReady(): string | undefined {
    const { state, disowned, fault, head, lag } = this.keeper;
    const { trouble } = this.follower;
    if (!state) return `there is no replica yet${trouble ? `: ${trouble}` : ''}`;
    if (disowned) return `it is being rebuilt: ${disowned}`;
    if (fault) return `it cannot apply changes: ${fault}`;
    if (state.missingPlugins.length > 0) return `this process lacks ${state.missingPlugins.join('; ')}`;
    if (head === undefined) return trouble ? undefined : 'it has not heard from the coordinator yet';
    return lag > MAX_LAG_WHEN_READY || !this.hasCaughtUp() ? `it is ${lag} changes behind` : undefined;
  }
}

function registerMetrics(registry: Registry, keeper: ReplicaKeeper): void {
  const registers = [registry];
  const changes = new Counter({
    name: 'cadastre_replica_changes_total',
    help: 'Changes applied, by the way that they came',
    labelNames: ['way'],
    registers,
  });
  for (const way of WAYS) changes.inc({ way }, 0);
  keeper.on('applied', (way, count) => changes.inc({ way }, count));

  const rebuilds = new Counter({
    name: 'cadastre_replica_rebuilds_total',
    help: 'Rebuilt replicas swapped in',
    registers,
  });
  keeper.on('rebuilt', () => rebuilds.inc());

  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge('cadastre_replica_sequence', 'The last change applied', () => keeper.state?.cursor.sequence ?? 0);
  gauge('cadastre_replica_lag', 'Changes known to be in the log and not yet applied', () => keeper.lag);

  new Gauge({
    name: 'cadastre_replica_plugin_failures',
    help: 'Changes of this replica on which an MCL side effect or a read mutator failed',
    labelNames: ['plugin'],
    registers,
    collect() {
      this.reset();
      for (const { plugin, count } of keeper.state?.pluginFailures ?? []) this.set({ plugin }, count);
    },
  });
}
