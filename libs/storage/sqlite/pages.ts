import type { LogSource } from '#core/catalog';
import type { Page } from '#core/events';
import type { Position } from './state.js';

const PAGE_SIZE = 2000;

/**
 * The log from a replica's position to the head, waiting up to `waitMs` if that is nothing. While the caller applies one page
 * the next is on its way.
 */
export async function* pagesAfter(
  log: Pick<LogSource, 'page'>,
  position: Position,
  { waitMs, signal }: { waitMs?: number; signal?: AbortSignal } = {},
): AsyncGenerator<Page> {
  let { cursor: after, replayHorizon } = position;
  const fetch = (wait?: number): Promise<Page> => {
    const trimmedThrough = after.sequence > 0 && after.sequence < replayHorizon ? replayHorizon : undefined;
    const page = log.page({ after, limit: PAGE_SIZE, waitMs: wait, trimmedThrough, signal });
    // Its failure is thrown where it is awaited, or is of no interest because the caller has stopped.
    page.catch(() => undefined);
    return page;
  };
  for (let next: Promise<Page> | undefined = fetch(waitMs); next;) {
    const page: Page = await next;
    if (after.sequence === 0) replayHorizon = page.trimmedThrough;
    after = { sequence: page.through, id: page.changes.at(-1)?.id ?? after.id };
    next = page.through < page.head ? fetch() : undefined;
    yield page;
  }
}
