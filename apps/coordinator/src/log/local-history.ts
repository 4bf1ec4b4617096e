import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import type { LoggedChange } from '#core/api';
import { Catalog, History, LiveModel, type HistoryPage, type HistoryQuery } from '#core/catalog';
import type { ChangeWithPrevious } from '#core/events';
import { LogReader } from '#storage/postgres';
import { diffedEntry, feedEntry } from './feed-entry.js';

@Injectable()
export class LocalHistory extends History {
  constructor(
    private readonly reader: LogReader,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async page(principal: Principal, { aspect, kind, limit, cursor, ...query }: HistoryQuery): Promise<HistoryPage> {
    const { urn, entity } = this.catalog.locateFor(principal, 'READ', query.urn);
    if (aspect !== undefined) this.catalog.aspectOf(entity, aspect);
    const filter = { urn, aspectName: aspect, kinds: kind && [kind] };
    const { changes, more } = await this.reader.changes({ ...filter, through: cursor, limit, newestFirst: true });
    const oldest = changes.at(-1);
    return {
      changes: changes.map((change) => this.entryOf(change)),
      cursor: more && oldest ? String(oldest.sequence - 1) : undefined,
    };
  }

  private entryOf(change: ChangeWithPrevious): LoggedChange {
    const erased = erasureOf(change);
    const bound = this.liveModel.current;
    return erased ? { ...feedEntry(bound, change), diff: [], erased } : diffedEntry(bound, change);
  }
}

/** Why there is no diff: its own value was purged, or the one before it was trimmed. */
function erasureOf(change: ChangeWithPrevious): LoggedChange['erased'] {
  if (change.kind !== 'aspect' && change.kind !== 'point') return undefined;
  if (change.changeType === 'UPSERT' && change.value === null) return 'purged';
  return change.previousSequence !== null && change.previousSystemMetadata === null ? 'trimmed' : undefined;
}
