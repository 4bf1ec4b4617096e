import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { pause } from '#base/async';
import { Failure, messageOf } from '#base/errors';
import { stringifyJson } from '#base/json';
import { Logger } from '#base/logger';
import { parseIsoTime } from '#base/time';
import { requireOperation, requirePermitted, SYSTEM, type Principal } from '#core/access';
import type { Holder } from '#core/api';
import { Catalog, type Purged, type Trimmed, type TrimOrder } from '#core/catalog';
import { NO_RUN, pointIdBounds, type Slot } from '#core/events';
import { deletedVersion, liveColumnSlots, loadAndDecide, Overlay, StoredState } from '#core/pipeline';
import {
  cleanUpAfterPurge,
  Database,
  erase,
  erasePoints,
  Holds,
  LogReader,
  moveHorizon,
  requestEndBy,
  sweep,
  type LogTransaction,
  CurrentAspects,
  type Sql,
} from '#storage/postgres';
import { Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { SubscriptionHolds } from '../subscriber/subscription-holds.js';
import { deleteInPieces } from '../writer/large-deletes.js';
import { Writer } from '../writer/writer.js';

const NO_PROVENANCE = { runId: NO_RUN, systemMetadata: '{}' };
const MAX_RETENTION_STEP_MS = 3_600_000;
/** A time this recent asks for everything to be trimmed, however it is read. */
const PRESENT_MS = 60_000;

/** The two ways in which the log loses something. Both are logged, so that every replica does the same. */
@Injectable()
export class Retention implements OnApplicationBootstrap {
  private sweptThrough = 0;

  constructor(
    private readonly writer: Writer,
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly subscriptions: SubscriptionHolds,
    private readonly host: HttpAdapterHost,
    private readonly settings: Settings,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {}

  /** No plugin can refuse it, or copy the value. */
  async purge(principal: Principal, text: string, named?: string): Promise<Purged> {
    requireOperation(principal, 'purge');
    const { urn, entity } = await this.catalog.locateFor(principal, 'WRITE', text);
    const aspectName =
      named === undefined || named === entity.keyAspect.name ? undefined : this.catalog.aspectOf(entity, named).name;
    const isKey = (slot: Slot): number => Number(slot.aspectName === entity.keyAspect.name);

    const requireWrite = (sql: Sql): Promise<void> =>
      requirePermitted(principal, 'WRITE', [urn], new CurrentAspects(sql));

    // Taken before the scan, so that the points of aspects that stay need never be loaded.
    const { sequence: before } = await new LogReader(this.database).head();
    const span = { urn, aspectName, ...pointIdBounds({}) };
    const left = await deleteInPieces(this.database, span, (keys) =>
      this.writer.locked(async (log, { model }) => {
        await requireWrite(log.sql);
        const [state, toLoad] = [new StoredState(model, log.head.sequence), { keys, entities: [] }];
        const slots = await log.load(toLoad);
        state.supply(toLoad, slots);
        const [group, piece] = [new Overlay(state), new Overlay(state)];
        const stamp = { time: log.time, actor: principal.actor };
        for (const slot of slots) if (slot.value !== null) piece.put(slot, null, slot.version, stamp, NO_PROVENANCE);
        group.merge(piece);
        log.append(group.drafts);
        return true;
      }),
    );
    const scans = left && [{ urn, points: left.points, through: left.through ?? before }];

    const { hasPoints, ...report } = await this.writer.locked(async (log, { model }) => {
      await requireWrite(log.sql);
      const stamp = { time: log.time, actor: principal.actor };
      const state = new StoredState(model, log.head.sequence);
      const { drafts } = await loadAndDecide(
        state,
        (toLoad) => log.load({ ...toLoad, scans }),
        () => {
          const overlay = new Overlay(state);
          const purged = state
            .slotsOf(urn)
            .filter((slot) => slot.value !== null && (aspectName ?? slot.aspectName) === slot.aspectName);
          const columns = aspectName === undefined ? liveColumnSlots(model, state, urn) : [];
          for (const slot of [...columns, ...purged.sort((a, b) => isKey(a) - isKey(b))]) {
            const version = deletedVersion(slot, model.aspects.get(slot.aspectName)?.clockField, log.time);
            overlay.put(slot, null, version, stamp, NO_PROVENANCE);
          }
          return overlay;
        },
      );
      log.append(drafts);
      const counts = await erase(log, urn, aspectName);
      if (counts.erased + counts.rejections === 0 && !counts.hasPoints)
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
    if (hasPoints) report.erased += await erasePoints(this.database, urn, aspectName, report.sequence);
    const problem = await cleanUpAfterPurge(this.database);
    if (problem)
      this.logger.warn(`purged values stay in the database's files until \`cadastre scrub\` is run: ${problem}`);
    return report;
  }

  async trim(principal: Principal, order: TrimOrder): Promise<Trimmed> {
    requireOperation(principal, 'trim');
    await this.subscriptions.renewAll();
    const { holders, ...horizon } = await this.writer.locked((log) => logTrim(log, principal.actor, order));
    if (order.force && holders.length > 0)
      this.logger.warn('a forced trim passed some who had not read that far', { passed: namesOf(holders) });
    const removed =
      horizon.trimmedThrough === this.sweptThrough ? 0 : await sweep(this.database, horizon.trimmedThrough);
    this.sweptThrough = horizon.trimmedThrough;
    return { ...horizon, removed, ...(order.force ? { heldBy: [], passed: holders } : { heldBy: holders }) };
  }

  /** Waits until the server listens, by when the protocols have made their subscriptions. */
  onApplicationBootstrap(): void {
    const { retention } = this.settings;
    if (retention !== undefined) this.host.listen$.subscribe(() => void this.keepOnly(retention));
  }

  private async keepOnly(retentionMs: number): Promise<void> {
    const { signal } = this.shutdown;
    do {
      try {
        const { trimmedThrough, heldBy } = await this.trim(SYSTEM, { before: { time: Date.now() - retentionMs } });
        if (heldBy.length > 0) this.logger.warn('retention is held back', { trimmedThrough, heldBy: namesOf(heldBy) });
      } catch (error) {
        this.logger.warn(`could not trim: ${messageOf(error)}`);
      }
    } while (await pause(Math.min(retentionMs, MAX_RETENTION_STEP_MS), signal));
  }
}

/** Moves the horizon as far as it may go. The holders are those before where it was asked to go. */
async function logTrim(
  log: LogTransaction,
  actor: string,
  { before, force }: TrimOrder,
): Promise<{ sequence: number; trimmedThrough: number; holders: Holder[] }> {
  const [reader, holds] = [new LogReader(log.sql), new Holds(log.sql)];
  const { sequence, trimmedThrough } = log.head;
  // Without this, a retention setting would trim its own trims for ever.
  const hasNews = async (through: number): Promise<boolean> => {
    const kinds = ['aspect', 'point', 'deletePoints', 'model'] as const;
    return (await reader.changes({ after: trimmedThrough, through, kinds, limit: 0 })).more;
  };

  if ('sequence' in before && before.sequence > sequence + 1) refuseIfTime(before.sequence);
  await holds.dropExpired();
  const asked = await requestEndBy(
    log.sql,
    'time' in before ? await reader.lastSequenceBy(before.time - 1) : before.sequence,
  );
  if (!(await hasNews(asked))) return { sequence, trimmedThrough, holders: [] };
  const holders = await holds.before(asked);
  const through = holders[0] && !force ? await requestEndBy(log.sql, holders[0].sequence) : asked;
  if (through < asked && !(await hasNews(through))) return { sequence, trimmedThrough, holders };
  await moveHorizon(log, through);
  log.appendControl({ kind: 'trim', actor, value: stringifyJson({ through }) });
  return { sequence: log.head.sequence, trimmedThrough: through, holders };
}

/** A sequence beyond the head trims everything, which somebody who wrote 20260131 or a reply's `time` did not mean. */
function refuseIfTime(sequence: number): void {
  const digits = String(sequence);
  const date = /^(20\d\d)(\d\d)(\d\d)$/.exec(digits)?.slice(1).join('-') ?? '';
  const time = /^1[6-9]\d{8}(\d{3})?$/.test(digits) ? Number(digits.padEnd(13, '0')) : parseIsoTime(date);
  if (time < Date.now() - PRESENT_MS)
    throw new Failure(
      'invalid',
      `before: ${sequence} is a sequence beyond the head of the log. If it is a time, write ${new Date(time).toISOString()}`,
    );
}

function namesOf(holders: readonly Holder[]): string {
  return holders.map(({ name, sequence }) => `${name} at sequence ${sequence}`).join(', ');
}
