import { randomUUID } from 'node:crypto';
import type { Logger } from '#base/logger';
import { stringifyJson } from '#base/json';
import type { LogReader, Relays } from '#storage/postgres';
import { deltaOf, describeTable, TABLE_ENTITY, type TableDelta } from '#core/tables';
import { pause, type Push } from '../../../apps/coordinator/src/push/keep-trying.js';
import type { Target } from '../../server/http/push-target.js';

/** Renewed while a request is under way, so it is short: after a crash the next owner waits this long. */
const LEASE_MS = 6000;
const IDLE_MS = 2000;
/** The least time between two looks at a log that is busy with other entities. */
const LOOK_MS = 50;
const BATCH = 100;
/** The target has read the delta and will never take it. Any other failure may pass. */
const REFUSALS = [400, 413, 422];

/**
 * Sends each table change to one target, in order. The cursor is in the database and moves after the target answers, so a
 * crash may repeat a delta, which the target ignores by its `updateTime`. One coordinator at a time holds the cursor.
 */
export class TablePush implements Push {
  private readonly owner = randomUUID();
  private readonly relay: string;

  constructor(
    readonly target: Target,
    private readonly reader: LogReader,
    private readonly relays: Relays,
    private readonly logger: Logger,
  ) {
    this.relay = `tables ${target.name}`;
  }

  async step(signal: AbortSignal): Promise<void> {
    const after = await this.relays.acquire(this.relay, this.owner, LEASE_MS);
    if (after === undefined) return pause(IDLE_MS / 2, signal);
    const through = (await this.reader.waitPast(after, IDLE_MS, signal)).head.sequence;
    if (through === after) return;

    const { changes, more } = await this.reader.changes({ after, through, entityType: TABLE_ENTITY, limit: BATCH });
    for (const change of changes) {
      const delta = deltaOf(change);
      if (delta) await this.holdingLease(() => this.send(delta, signal));
      if (!(await this.advance(change.sequence))) return;
    }
    if (!more && (await this.advance(through))) await pause(LOOK_MS, signal);
  }

  stop(): Promise<void> {
    return this.relays.release(this.relay, this.owner);
  }

  private advance(position: number): Promise<boolean> {
    return this.relays.advance(this.relay, this.owner, position, LEASE_MS);
  }

  /** A renewal that fails needs no handling here: the `advance` that follows finds the lease gone. */
  private holdingLease(work: () => Promise<void>): Promise<void> {
    const renew = (): void => void this.relays.acquire(this.relay, this.owner, LEASE_MS).catch(() => undefined);
    const timer = setInterval(renew, LEASE_MS / 3);
    return work().finally(() => clearInterval(timer));
  }

  /** The answer's text is never logged, since it may repeat the spec. */
  private async send(delta: TableDelta, signal: AbortSignal): Promise<void> {
    const { status } = await this.target.post(stringifyJson(delta), signal);
    if (status >= 200 && status < 300) return;
    if (!REFUSALS.includes(status)) throw new Error(`it answered ${status}`);
    const details = { target: this.target.name, table: describeTable(delta.id), updateTime: delta.updateTime, status };
    this.logger.error('a push target refused a table change, which is skipped', details);
  }
}
