import { Injectable } from '@nestjs/common';
import { Failure, LIMITS } from '#base/errors';
import { requireOperation } from '#core/access';
import { LogSource, type HoldRequest, type LoggedModel, type LogSync, type PageRequest } from '#core/catalog';
import type { Change, Cursor, Page } from '#core/events';
import { firstRequests, Holds, LogReader, type Head, type Tail } from '#storage/postgres';
import { ModelLog } from '../writer/model-log.js';

const DEFAULT_LIMIT = 1000;

/** The log of this coordinator's database, for followers. */
@Injectable()
export class LocalLog extends LogSource {
  constructor(
    private readonly reader: LogReader,
    private readonly modelLog: ModelLog,
    private readonly holds: Holds,
  ) {
    super();
  }

  async page(request: PageRequest): Promise<Page> {
    const { after, limit = DEFAULT_LIMIT, waitMs = 0, signal } = request;
    const tail = await (waitMs > 0 ? this.reader.waitPast(after, waitMs, signal) : this.reader.latestAfter(after));
    const { changes, head } = tail.changes.length > 0 ? firstRequests(tail, limit) : await this.stored(after, limit);
    requireOfThisLog(request, head, changes[0]);
    const through = changes.at(-1)?.sequence ?? after.sequence;
    return { after: after.sequence, through, head: head.sequence, trimmedThrough: head.trimmedThrough, changes };
  }

  async head(): Promise<Cursor> {
    const { sequence, id } = await this.reader.head();
    return { sequence, id };
  }

  async model(): Promise<LoggedModel> {
    const logged = await this.modelLog.logged();
    if (!logged) throw new Failure('unavailable', 'the log holds no model yet');
    return logged;
  }

  hold({ id, name, sequence }: HoldRequest): Promise<void> {
    return sequence === null
      ? this.holds.releaseReader(id)
      : this.holds.forReader(id, name, sequence, LIMITS.readerHoldMs);
  }

  private async stored(after: Cursor, limit: number): Promise<Tail> {
    const changes = await this.reader.wholeRequests(after.sequence, limit);
    // Read after the changes: a trim moves the horizon before it removes any, so one that took some of these is seen.
    return { changes, head: await this.reader.head() };
  }
}

export function logSync(log: LogSource): LogSync {
  return {
    logFor(principal) {
      requireOperation(principal, 'sync');
      return log;
    },
  };
}

function requireOfThisLog({ after, trimmedThrough }: PageRequest, head: Head, next: Change | undefined): void {
  const conflict = (why: string): never => {
    throw new Failure('conflict', `the cursor at sequence ${after.sequence} ${why}. Start again from 0`);
  };
  if (after.sequence === 0) return;
  if (after.sequence > head.sequence) conflict(`is beyond the head of this log, ${head.sequence}`);
  if (after.sequence < head.trimmedThrough) {
    if (trimmedThrough !== head.trimmedThrough) conflict(`is behind a trim through ${head.trimmedThrough}`);
    return;
  }
  const id = next?.previousId ?? (head.sequence === after.sequence ? head.id : after.id);
  if (after.id !== '' && after.id !== id) conflict('is not of this log: the database was restored or replaced');
}
