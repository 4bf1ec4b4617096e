import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import type { LoggedChange, Moment } from '#core/api';
import { Catalog, History, LiveModel, type HistoryPage, type HistoryQuery, type MomentReply } from '#core/catalog';
import { isSingleEdit } from '#core/events';
import { Extents, LogReader } from '#storage/postgres';
import { entriesFor } from './feed-entry.js';

@Injectable()
export class LocalHistory extends History {
  constructor(
    private readonly reader: LogReader,
    private readonly extents: Extents,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async page(principal: Principal, query: HistoryQuery): Promise<HistoryPage> {
    const { aspect, kind, points, limit, cursor } = query;
    const { urn, entity } = await this.catalog.locateFor(principal, 'READ', query.urn);
    if (aspect !== undefined) this.catalog.aspectOf(entity, aspect);
    const filter = { urn, aspectName: aspect, kinds: kind && [kind], points };
    const { changes, more } = await this.reader.changes({ ...filter, through: cursor, limit, newestFirst: true });
    const entries = await entriesFor({ catalog: this.catalog, bound: this.liveModel.current, principal }, changes);
    const oldest = changes.at(-1);
    return {
      changes: query.extents ? await this.withExtents(principal, entries) : entries,
      cursor: more && oldest ? String(oldest.sequence - 1) : undefined,
    };
  }

  async moment({ readScope }: Principal, moment: Moment): Promise<MomentReply> {
    const sequence = await this.reader.sequenceAt(moment);
    const change = await this.reader.change(sequence);
    return { sequence, time: change?.time, runs: await this.extents.underWay(readScope, sequence) };
  }

  private async withExtents({ readScope }: Principal, changes: readonly LoggedChange[]): Promise<LoggedChange[]> {
    const requests = await this.extents.ofRequests(changes.map(({ sequence }) => sequence));
    // A save in the app is a run only so that it can be undone.
    const runIds = [...new Set(changes.map(({ runId }) => runId))].filter((id) => !isSingleEdit(id));
    const runs = await this.extents.ofRuns(readScope, runIds);
    return changes.map((change) => ({
      ...change,
      extents: { request: requests.get(change.sequence) ?? {}, run: runs.get(change.runId) },
    }));
  }
}
