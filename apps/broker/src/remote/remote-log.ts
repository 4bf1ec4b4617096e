import { Injectable } from '@nestjs/common';
import { LogSource, type LoggedModel, type PageRequest } from '#core/catalog';
import type { Cursor, Page } from '#core/events';
import { Settings } from '#server/settings';
import { CoordinatorLink } from './coordinator-link.js';

/** Every read waits for the head, so a coordinator that is slower than this counts as down. */
const HEAD_TIMEOUT_MS = 3000;
const PAGE_TIMEOUT_MS = 30_000;

/** The log, through the coordinator's `/sync` routes and with this broker's own token. */
@Injectable()
export class RemoteLog extends LogSource {
  constructor(
    private readonly link: CoordinatorLink,
    private readonly settings: Settings,
  ) {
    super();
  }

  page({ after, limit, waitMs = 0, trimmedThrough, signal }: PageRequest): Promise<Page> {
    const parameters = {
      after: after.sequence,
      afterId: after.id || undefined,
      limit,
      wait: Math.ceil(waitMs / 1000),
      trimmedThrough,
    };
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(parameters)) if (value !== undefined) query.set(name, String(value));
    return this.get(`/sync/delta?${query.toString()}`, waitMs + PAGE_TIMEOUT_MS, signal);
  }

  head(): Promise<Cursor> {
    // `AbortSignal.timeout` would fire after every answer too, and build an error each time.
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(new Error('it timed out')), HEAD_TIMEOUT_MS);
    return this.get<Cursor>('/sync/head', HEAD_TIMEOUT_MS, timeout.signal).finally(() => clearTimeout(timer));
  }

  model(): Promise<LoggedModel> {
    return this.get('/sync/model', PAGE_TIMEOUT_MS);
  }

  private async get<Body>(path: string, timeoutMs: number, signal?: AbortSignal): Promise<Body> {
    const headers = this.settings.token ? { authorization: `Bearer ${this.settings.token}` } : {};
    return (await this.link.ask({ method: 'GET', path, headers, timeoutMs, signal })) as Body;
  }
}
