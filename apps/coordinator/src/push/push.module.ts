import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Counter, Registry } from 'prom-client';
import { LogSource } from '#core/catalog';
import { Logger } from '#base/logger';
import { Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { LogReader, Relays } from '#storage/postgres';
import { keepTrying, type Push } from './keep-trying.js';
import { PagePush } from '../../../../libs/protocols/native/sync/page-push.js';
import { TablePush } from '../../../../libs/protocols/druid/table-push.js';
import { brokerTarget, tableTarget } from '../../../../libs/server/http/push-target.js';

/** Runs one push for each `--push-to` and `--push-tables-to`. None can hold up a write, or another push. */
@Injectable()
export class PushModule implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private running: Promise<void>[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly source: LogSource,
    private readonly reader: LogReader,
    private readonly relays: Relays,
    private readonly shutdown: Shutdown,
    private readonly metrics: Registry,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const { pushTo, pushTablesTo, token } = this.settings;
    const pushes: Push[] = [
      ...[...new Set(pushTo)].map((url) => new PagePush(brokerTarget(url, token), this.source)),
      ...[...new Set(pushTablesTo)].map(
        (url) => new TablePush(tableTarget(url), this.reader, this.relays, this.logger),
      ),
    ];
    const failures = new Counter({
      name: 'cadastre_push_failures_total',
      help: 'Pushes that failed and will be tried again.',
      labelNames: ['target'],
      registers: [this.metrics],
    });
    this.running = pushes.map((push) => keepTrying(push, this.shutdown.signal, this.logger, failures));
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.running);
  }
}
