import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import { isAlarm, noted, subjectOf } from '#core/alerts';
import type { Input, NotedChange, Reply } from '#core/api';
import { Alarms, Catalog, LiveModel } from '#core/catalog';
import { LogReader } from '#storage/postgres';
import { entriesFor } from './feed-entry.js';

const WEEK_MS = 7 * 86_400_000;
const PAGE = 500;
/** Most changes of a schema break nothing, and each must be compared to find that out. */
const MAX_PAGES = 10;

@Injectable()
export class LocalAlarms extends Alarms {
  constructor(
    private readonly reader: LogReader,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async recent(principal: Principal, query: Input<'GET /api/v1/alarms'>): Promise<Reply<'GET /api/v1/alarms'>> {
    const { since = { time: Date.now() - WEEK_MS }, limit } = query;
    const after = 'sequence' in since ? since.sequence : await this.reader.lastSequenceBy(since.time);
    const head = await this.reader.head();
    if (after > head.sequence)
      throw new Failure('invalid', `sequence ${after} is beyond the head of the log, ${head.sequence}`);
    const suspects = { after, mayAlarm: true, scope: principal.readScope, newestFirst: true, limit: PAGE };
    const found: NotedChange[] = [];
    let more = true;
    for (let pages = 0, through: number | undefined; more && found.length <= limit && pages < MAX_PAGES; pages++) {
      const page = await this.reader.changes({ ...suspects, through });
      const changes = (
        await entriesFor({ catalog: this.catalog, bound: this.liveModel.current, principal }, page.changes)
      ).map(noted);
      const alarms = changes.filter(isAlarm);
      const readable = new Set(await this.catalog.permitted(principal, 'READ', alarms.map(subjectOf)));
      found.push(...alarms.filter((change) => readable.has(subjectOf(change))));
      [more, through] = [page.more, (changes.at(-1)?.sequence ?? 0) - 1];
    }
    const changes = found
      .slice(0, limit)
      .map((each) => ({ ...each, diff: each.diff?.filter(({ breaking }) => breaking) }));
    return { changes, truncated: more || found.length > limit };
  }
}
