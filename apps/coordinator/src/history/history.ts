import { Injectable } from '@nestjs/common';
import { requireAccess, type Principal } from '#core/access';
import { Catalog, LiveModel } from '#core/catalog';
import { diffAspect, type Difference } from '#core/diff';
import type { ChangeWithPrevious } from '#core/events';
import { LogReader, type ChangeQuery } from '#storage/postgres';
import { feedEntry, type FeedEntry } from '../log/feed-entry.js';

export interface HistoryEntry extends FeedEntry {
  readonly diff: readonly Difference[];
  /** Why there is no diff: its own value was purged, or the one before it was trimmed. */
  readonly erased?: 'purged' | 'trimmed';
}

export type HistoryQuery = Omit<ChangeQuery, 'urn' | 'scope' | 'entityType'> & { readonly urn: string };

/** The changes of one entity as its readers may see them: after read mutators, and with what differs. */
@Injectable()
export class History {
  constructor(
    private readonly reader: LogReader,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {}

  async page(principal: Principal, query: HistoryQuery): Promise<{ entries: HistoryEntry[]; more: boolean }> {
    const { urn, entity } = this.catalog.locate(query.urn);
    requireAccess(principal, 'READ', urn);
    if (query.aspectName !== undefined) this.catalog.aspectOf(entity, query.aspectName);
    const { changes, more } = await this.reader.changes({ ...query, urn });
    return { entries: changes.map((change) => this.entryOf(change)), more };
  }

  private entryOf(change: ChangeWithPrevious): HistoryEntry {
    const entry = feedEntry(this.liveModel.current, change);
    const erased = erasureOf(change);
    return { ...entry, diff: change.kind === 'aspect' && !erased ? diffAspect(entry) : [], erased };
  }
}

function erasureOf(change: ChangeWithPrevious): HistoryEntry['erased'] {
  if (change.kind !== 'aspect' && change.kind !== 'point') return undefined;
  if (change.changeType === 'UPSERT' && change.value === null) return 'purged';
  return change.previousSequence !== null && change.previousSystemMetadata === null ? 'trimmed' : undefined;
}
