import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { pause } from '#base/async';
import { Failure, messageOf } from '#base/errors';
import { stringifyJson } from '#base/json';
import { Logger } from '#base/logger';
import { requireOperation, SYSTEM, type Principal } from '#core/access';
import type { Moment } from '#core/api';
import { Catalog, type Purged, type Trimmed } from '#core/catalog';
import { NO_RUN, type Slot } from '#core/events';
import { deletedVersion, loadAndDecide, Overlay, StoredState } from '#core/pipeline';
import { cleanUpAfterPurge, Database, erase, LogReader, moveHorizon, requestEndBy, sweep } from '#storage/postgres';
import { Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { Writer } from '../writer/writer.js';

const MAX_RETENTION_STEP_MS = 3_600_000;

/** The two ways in which the log loses something. Both are logged, so that every replica does the same. */
@Injectable()
export class Retention implements OnApplicationBootstrap {
  private sweptThrough = 0;

  constructor(
    private readonly writer: Writer,
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly settings: Settings,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {}

  /** No plugin can refuse it, or copy the value. */
  async purge(principal: Principal, text: string, named?: string): Promise<Purged> {
    requireOperation(principal, 'purge');
    const { urn, entity } = this.catalog.locateFor(principal, 'WRITE', text);
    const aspectName =
      named === undefined || named === entity.keyAspect.name ? undefined : this.catalog.aspectOf(entity, named).name;
    const isKey = (slot: Slot): number => Number(slot.aspectName === entity.keyAspect.name);

    const report = await this.writer.locked(async (log, { model }) => {
      const stamp = { time: log.time, actor: principal.actor };
      const state = new StoredState(model, log.head.sequence);
      const { drafts } = await loadAndDecide(state, log.load, () => {
        const overlay = new Overlay(state);
        const purged = state
          .slotsOf(urn)
          .filter((slot) => slot.value !== null && (aspectName ?? slot.aspectName) === slot.aspectName);
        for (const slot of purged.sort((a, b) => isKey(a) - isKey(b))) {
          const version = deletedVersion(slot, model.aspects.get(slot.aspectName)?.clockField, log.time);
          overlay.put(slot, null, version, stamp, { runId: NO_RUN, systemMetadata: '{}' });
        }
        return overlay;
      });
      log.append(drafts);
      const counts = await erase(log, urn, aspectName);
      if (counts.erased + counts.rejections === 0)
        throw new Failure('notFound', `the log has never held ${aspectName ? `${aspectName} of ` : ''}${urn}`);
      log.appendControl({
        kind: 'purge',
        actor: principal.actor,
        value: null,
        urn,
        aspectName: aspectName ?? '',
      });
      return { sequence: log.head.sequence, ...counts };
    });
    const problem = await cleanUpAfterPurge(this.database);
    if (problem)
      this.logger.warn(`purged values stay in the database's files until \`cadastre scrub\` is run: ${problem}`);
    return report;
  }

  async trim(principal: Principal, before: Moment): Promise<Trimmed> {
    requireOperation(principal, 'trim');
    const horizon = await this.writer.locked(async (log) => {
      const reader = new LogReader(log.sql);
      const through = await requestEndBy(
        log.sql,
        'time' in before ? await reader.lastSequenceBy(before.time - 1) : before.sequence,
      );
      // Without this, a retention setting would trim its own trims for ever.
      const news = await reader.changes({
        after: log.head.trimmedThrough,
        through,
        kinds: ['aspect', 'point', 'deletePoints', 'model'],
        limit: 0,
      });
      if (!news.more) return { sequence: log.head.sequence, trimmedThrough: log.head.trimmedThrough };
      await moveHorizon(log, through);
      log.appendControl({ kind: 'trim', actor: principal.actor, value: stringifyJson({ through }) });
      return { sequence: log.head.sequence, trimmedThrough: through };
    });
    const removed =
      horizon.trimmedThrough === this.sweptThrough ? 0 : await sweep(this.database, horizon.trimmedThrough);
    this.sweptThrough = horizon.trimmedThrough;
    return { ...horizon, removed };
  }

  onApplicationBootstrap(): void {
    if (this.settings.retention !== undefined) void this.keepOnly(this.settings.retention);
  }

  private async keepOnly(retentionMs: number): Promise<void> {
    const { signal } = this.shutdown;
    do {
      await this.trim(SYSTEM, { time: Date.now() - retentionMs }).catch((error: unknown) =>
        this.logger.warn(`could not trim: ${messageOf(error)}`),
      );
    } while (await pause(Math.min(retentionMs, MAX_RETENTION_STEP_MS), signal));
  }
}
