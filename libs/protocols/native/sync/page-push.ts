import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Registry } from 'prom-client';
import { z } from 'zod';
import { pause } from '#base/async';
import { LIMITS } from '#base/errors';
import { stringifyJson } from '#base/json';
import { Logger } from '#base/logger';
import { LogSource, Subscriber } from '#core/catalog';
import type { Cursor, Page } from '#core/events';
import { pushRetries, pushTarget, type PushTarget } from '#server/http';
import { OwnToken, Settings } from '#server/settings';

const CATCH_UP_MS = 250;

const cursorReply = z.object({ sequence: z.int().min(0), id: z.string() });

/** Feeds each `--push-to` broker from the cursor that it reports. */
@Injectable()
export class PagePushes implements OnApplicationBootstrap {
  constructor(
    private readonly settings: Settings,
    private readonly subscriber: Subscriber,
    private readonly log: LogSource,
    private readonly metrics: Registry,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const retryOf = pushRetries(this.metrics, this.logger);
    for (const url of new Set(this.settings.pushTo)) {
      const target = pushTarget(url, (path) => `${path}/sync/delta`, new OwnToken(this.settings));
      this.subscriber.pages({
        name: `pages ${target.name}`,
        retry: retryOf(target),
        locate: async (signal) => send(target, await this.emptyPage('start'), signal),
        handle: (page, signal) => this.push(target, page, signal),
      });
    }
  }

  private async push(target: PushTarget, page: Page | undefined, signal: AbortSignal): Promise<Cursor> {
    const json = page && stringifyJson(page);
    const fits = json !== undefined && Buffer.byteLength(json) <= LIMITS.requestBytes;
    const cursor = await send(target, fits ? json : await this.emptyPage('head'), signal);
    if (!page || !fits || cursor.sequence < page.through) await pause(CATCH_UP_MS, signal);
    return cursor;
  }

  /** At the start it only asks for the cursor. At the head it shows the broker a gap that no push can fill, so that it pulls. */
  private async emptyPage(place: 'start' | 'head'): Promise<string> {
    const { sequence: head } = await this.log.head();
    const at = place === 'head' ? head : 0;
    return stringifyJson({ after: at, through: at, head, trimmedThrough: 0, changes: [] } satisfies Page);
  }
}

async function send(target: PushTarget, json: string, signal: AbortSignal): Promise<Cursor> {
  const { status, text } = await target.post(json, signal);
  if (status === 401 || status === 403) throw new Error(`it answered ${status}: --token needs the operation "push"`);
  if (status !== 200) throw new Error(`it answered ${status}`);
  const cursor = cursorReply.safeParse(JSON.parse(text));
  if (!cursor.success) throw new Error("its answer is not a broker's cursor");
  return cursor.data;
}
