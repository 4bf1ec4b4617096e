import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Registry } from 'prom-client';
import { stringifyJson } from '#base/json';
import { Logger } from '#base/logger';
import { Subscriber, type Handler } from '#core/catalog';
import type { ChangeWithPrevious } from '#core/events';
import { CATALOG_PATH, deltaOf, describeTable, TABLE_ENTITY } from '#core/tables';
import { pushRetries, pushTarget, type PushTarget } from '#server/http';
import { Settings } from '#server/settings';

/** The target has read the delta and will never take it. Any other failure may pass. */
const REFUSALS = [400, 413, 422];

/** Sends each table change to each `--push-tables-to`, in order. A crash may repeat one, which the target ignores by its `updateTime`. */
@Injectable()
export class TablePushes implements OnApplicationBootstrap {
  constructor(
    private readonly settings: Settings,
    private readonly subscriber: Subscriber,
    private readonly metrics: Registry,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const retryOf = pushRetries(this.metrics, this.logger);
    for (const url of new Set(this.settings.pushTablesTo)) {
      // A foreign server never gets this coordinator's token, only what its own URL holds.
      const target = pushTarget(url, syncPath);
      this.subscriber.changes({
        name: `tables ${target.name}`,
        entityType: TABLE_ENTITY,
        batchSize: 1,
        retry: retryOf(target),
        open: (follow) => follow(this.sendTo(target)),
      });
    }
  }

  /** The answer's text is never logged, since it may repeat the spec. */
  private sendTo(target: PushTarget): Handler<ChangeWithPrevious> {
    return async (changes, signal) => {
      for (const delta of changes.flatMap((change) => deltaOf(change) ?? [])) {
        const { status } = await target.post(stringifyJson(delta), signal);
        if (status >= 200 && status < 300) continue;
        if (!REFUSALS.includes(status)) throw new Error(`it answered ${status}`);
        const details = { target: target.name, table: describeTable(delta.id), updateTime: delta.updateTime, status };
        this.logger.error('a push target refused a table change, which is skipped', details);
      }
    };
  }
}

function syncPath(path: string): string {
  if (/\/sync(\/delta)?$/.test(path)) return path;
  return `${path.endsWith('/catalog') ? path : path + CATALOG_PATH}/sync/delta`;
}
