import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { pause } from '#base/async';
import { messageOf } from '#base/errors';
import { Logger } from '#base/logger';
import { SYSTEM } from '#core/access';
import { IdleEntities, PlanSink } from '#core/catalog';
import { describeRejections } from '#core/events';
import { Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { expiryPlan } from './merge/plans.js';
import { RUN_URN_PREFIX } from './names/job-names.js';

const MAX_INTERVAL_MS = 3_600_000;
/** So that a server that is restarted more often than the interval still sweeps. */
const FIRST_WAIT_MS = 300_000;

/** Deletes the runs that events have made and have not changed for `--run-retention`. Runs from elsewhere are left alone. */
@Injectable()
export class RunRetention implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeping?: Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly idle: IdleEntities,
    private readonly sink: PlanSink,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeping = this.keepSweeping(this.settings.runRetention);
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeping;
  }

  private async keepSweeping(retentionMs: number): Promise<void> {
    for (
      let wait = FIRST_WAIT_MS;
      await pause(Math.min(retentionMs, wait), this.shutdown.signal);
      wait = MAX_INTERVAL_MS
    ) {
      await this.sweep(Date.now() - retentionMs).catch((error) =>
        this.logger.warn(`could not remove old job runs: ${messageOf(error)}`),
      );
    }
  }

  private async sweep(before: number): Promise<void> {
    let after: string | undefined;
    do {
      const { urns, cursor } = await this.idle.page(SYSTEM, {
        urnPrefix: RUN_URN_PREFIX,
        aspectName: 'runSummary',
        before,
        after,
      });
      after = cursor;
      if (urns.length === 0) continue;
      const proposals = urns.map((urn) => ({ urn, changeType: 'UPSERT', plan: expiryPlan(urn) }) as const);
      const refused = describeRejections(
        (await this.sink.submit({ proposals, principal: SYSTEM, atomic: false })).outcomes,
        1,
      );
      if (refused) this.logger.warn(`could not remove old job runs: ${refused}`);
    } while (after !== undefined && !this.shutdown.signal.aborted);
  }
}
