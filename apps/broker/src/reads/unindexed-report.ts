import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { Logger } from '#base/logger';
import { Readiness } from '#server/http';
import { Settings } from '#server/settings';
import { ReplicaManager } from '../follow/replica-manager.js';

const MAX_NAMED_IN_READY = 10;

/** Names the logged changes that the index lacks. Every broker lacks the same ones, so they make none unready. */
@Injectable()
export class UnindexedReport {
  private logged = new Set<number>();

  constructor(
    private readonly manager: ReplicaManager,
    private readonly logger: Logger,
    { auth }: Settings,
    readiness: Readiness,
    metrics: Registry,
  ) {
    readiness.addWarning('unindexed', () => this.warning(auth === undefined));
    manager.on('applied', () => this.logNew()).on('moved', () => this.logNew());
    new Gauge({
      name: 'cadastre_replica_unindexed',
      help: 'Current values of which the index lacks a part, or all',
      registers: [metrics],
      collect() {
        this.set(manager.state?.unindexed.count ?? 0);
      },
    });
    this.logNew();
  }

  /** `/ready` needs no token, so under access control it tells nothing of an entity. */
  private warning(inFull: boolean): string | undefined {
    const { count = 0, latest = [] } = this.manager.state?.unindexed ?? {};
    if (count === 0) return undefined;
    const named = latest
      .slice(0, MAX_NAMED_IN_READY)
      .map(({ sequence, urn, aspectName, why }) =>
        inFull ? `change ${sequence} (${aspectName} of ${urn}: ${why})` : `change ${sequence} (${aspectName})`,
      );
    const more = count > named.length ? ` and ${count - named.length} more` : '';
    return `the index lacks all or part of ${named.join(', ')}${more}. Write or delete each such aspect; the server's log names them`;
  }

  private logNew(): void {
    const { count, latest = [] } = this.manager.replica.live?.state.unindexed ?? {};
    for (const change of latest.filter(({ sequence }) => !this.logged.has(sequence)))
      this.logger.warn('a change cannot be fully indexed', { ...change, count });
    this.logged = new Set(latest.map(({ sequence }) => sequence));
  }
}
