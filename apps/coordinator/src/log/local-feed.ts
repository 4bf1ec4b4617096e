import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import type { Moment } from '#core/api';
import { Catalog, ChangeFeed, LiveModel, type FeedPage, type FeedQuery } from '#core/catalog';
import { LogReader, type ChangeQuery } from '#storage/postgres';
import { entriesFor } from './feed-entry.js';
import { requireKnownNames } from './known-names.js';

/** Most filters have no index, and the embedded database serves nobody else during a statement. */
const MAX_SCAN = 20_000;

@Injectable()
export class LocalFeed extends ChangeFeed {
  constructor(
    private readonly reader: LogReader,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async page(principal: Principal, given: FeedQuery, signal: AbortSignal): Promise<FeedPage> {
    const { readScope: scope } = principal;
    const { urn, entityType, aspect: aspectName, runId, points, limit } = given;
    const query = { urn, entityType, aspectName, runId, points, limit };
    const bound = this.liveModel.current;
    requireKnownNames(bound.model, query);
    const deadline = Date.now() + given.wait * 1000;
    const start = given.since ? Math.max(await this.sequenceOf(given.since), given.after ?? 0) : given.after;
    const until = given.until ? await this.sequenceOf(given.until) : Infinity;
    let head = await this.reader.head();
    let after = start ?? head.trimmedThrough;
    if (given.tail) after = await this.startOfTail({ ...query, scope }, after, Math.min(head.sequence, until));
    for (;;) {
      const end = Math.max(after, Math.min(head.sequence, until));
      const through = query.urn === undefined ? Math.min(end, after + MAX_SCAN) : end;
      const { changes, more } = await this.reader.changes({ ...query, after, through, scope });
      head = await this.reader.head();
      if (after > head.sequence)
        throw new Failure('conflict', `sequence ${after} is beyond the head of the log, ${head.sequence}`);
      if (after < head.trimmedThrough) {
        throw new Failure(
          'conflict',
          `changes through sequence ${head.trimmedThrough} have been trimmed: read on from there, or replay /sync/delta from 0`,
        );
      }
      after = more ? (changes.at(-1)?.sequence ?? after) : through;
      if (changes.length > 0 || more || after >= until || (after === end && Date.now() >= deadline) || signal.aborted) {
        const entries = await entriesFor({ catalog: this.catalog, bound, principal }, changes, { diff: !!given.diff });
        return { changes: entries, through: after, head: head.sequence };
      }
      ({ head } = await this.reader.waitPast(after, deadline - Date.now(), signal));
    }
  }

  /** The place from which only `limit` changes match, or `after` if there are no more than that. */
  private async startOfTail(query: ChangeQuery, after: number, end: number): Promise<number> {
    for (let through = end, { limit } = query; through > after && limit > 0;) {
      const from = Math.max(after, through - MAX_SCAN);
      const { changes, more } = await this.reader.changes({ ...query, after: from, through, limit, newestFirst: true });
      const oldest = changes.at(-1);
      if (oldest && (more || changes.length === limit)) return oldest.sequence - 1;
      [through, limit] = [from, limit - changes.length];
    }
    return after;
  }

  private async sequenceOf(moment: Moment): Promise<number> {
    return 'sequence' in moment ? moment.sequence : this.reader.lastSequenceBy(moment.time);
  }
}
