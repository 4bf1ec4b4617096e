import { z } from 'zod';
import type { LogSource } from '#core/catalog';
import type { Cursor, Page } from '#core/events';
import { stringifyJson } from '#base/json';
import { Failure, LIMITS } from '#base/errors';
import { pause, type Push } from '../../../../apps/coordinator/src/push/keep-trying.js';
import type { Target } from '../../../server/http/push-target.js';

/** An idle broker gets an empty page this often, which is how a restarted one is noticed. */
const IDLE_MS = 2000;
const CATCH_UP_MS = 250;

const cursorReply = z.object({ sequence: z.int().min(0), id: z.string() });

/** Feeds a broker from the cursor that it reports, so there is nothing to store here and several coordinators may do it at once. */
export class PagePush implements Push {
  private cursor?: Cursor;

  constructor(
    readonly target: Target,
    private readonly source: LogSource,
  ) {}

  async step(signal: AbortSignal): Promise<void> {
    const after = this.cursor;
    this.cursor = undefined;
    const page = after && (await this.pageAfter(after, signal));
    const json = page && stringifyJson(page);
    if (json && Buffer.byteLength(json) <= LIMITS.requestBytes) {
      this.cursor = await this.send(json, signal);
      if (this.cursor.sequence >= page.through) return;
    } else {
      this.cursor = await this.send(stringifyJson(await this.emptyPage(after !== undefined)), signal);
      if (!after) return;
    }
    await pause(CATCH_UP_MS, signal);
  }

  /** Nothing for a cursor of another log or behind a trim. */
  private pageAfter(after: Cursor, signal: AbortSignal): Promise<Page | undefined> {
    return this.source.page({ after, waitMs: IDLE_MS, signal }).catch((error: unknown) => {
      if (error instanceof Failure && error.code === 'conflict') return undefined;
      throw error;
    });
  }

  /** At 0 it only asks for the cursor. At the head it shows the broker a gap that no push can fill, so that it pulls. */
  private async emptyPage(atHead: boolean): Promise<Page> {
    const { sequence: head } = await this.source.head();
    const at = atHead ? head : 0;
    return { after: at, through: at, head, trimmedThrough: 0, changes: [] };
  }

  private async send(json: string, signal: AbortSignal): Promise<Cursor> {
    const { status, text } = await this.target.post(json, signal);
    if (status === 401 || status === 403) throw new Error(`it answered ${status}: --token needs the operation "push"`);
    if (status !== 200) throw new Error(`it answered ${status}`);
    const cursor = cursorReply.safeParse(JSON.parse(text));
    if (!cursor.success) throw new Error("its answer is not a broker's cursor");
    return cursor.data;
  }
}
