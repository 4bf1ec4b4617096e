import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import { LiveModel, type Moment } from '#core/catalog';
import { didYouMean, Failure, quote } from '#base/errors';
import { unknownEntityType, type Model } from '#model/registry';
import { LogReader, type ChangeQuery } from '#storage/postgres';
import { feedEntry, type FeedEntry } from './feed-entry.js';

export interface FeedQuery extends Pick<ChangeQuery, 'urn' | 'aspectName' | 'entityType' | 'runId' | 'limit'> {
  /** Without it, the feed starts at the oldest place from which nothing has been trimmed. */
  readonly after?: number;
  readonly until?: number;
  readonly waitMs: number;
  readonly signal: AbortSignal;
}

export interface FeedPage {
  readonly changes: readonly FeedEntry[];
  /** The next page's `after`. It passes over changes that the filter or the caller's grants leave out. */
  readonly through: number;
  readonly head: number;
}

/** Most filters have no index, and the embedded database serves nobody else during a statement. */
const MAX_SCAN = 20_000;

/** The log as users read it: filtered, with previous values, and with only what the caller may read. */
@Injectable()
export class Feed {
  constructor(
    private readonly reader: LogReader,
    private readonly liveModel: LiveModel,
  ) {}

  sequenceOf(moment: Moment): Promise<number> {
    return 'sequence' in moment ? Promise.resolve(moment.sequence) : this.reader.lastSequenceBy(moment.time);
  }

  /** Waits until a change matches, the wait is over or `until` is reached. */
  async page(
    { readScope: scope }: Principal,
    { until = Infinity, waitMs, signal, ...query }: FeedQuery,
  ): Promise<FeedPage> {
    const bound = this.liveModel.current;
    requireKnownNames(bound.model, query);
    const deadline = Date.now() + waitMs;
    let head = await this.reader.head();
    let after = query.after ?? head.trimmedThrough;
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
        return { changes: changes.map((change) => feedEntry(bound, change)), through: after, head: head.sequence };
      }
      ({ head } = await this.reader.waitPast(after, deadline - Date.now(), signal));
    }
  }
}

/** A filter with a mistyped name would wait for ever and look like a quiet catalog. */
function requireKnownNames(
  model: Model,
  { entityType, aspectName }: Pick<FeedQuery, 'entityType' | 'aspectName'>,
): void {
  if (entityType !== undefined && !model.entity(entityType))
    throw new Failure('invalid', unknownEntityType(model, entityType));
  if (aspectName !== undefined && !model.aspects.has(aspectName)) {
    throw new Failure(
      'invalid',
      `there is no aspect ${quote(aspectName)}.${didYouMean(aspectName, model.aspects.keys())}`,
    );
  }
}
