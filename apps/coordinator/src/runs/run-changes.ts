import { Injectable } from '@nestjs/common';
import { readerOf, type ReadScope } from '#core/access';
import type { LoggedChange, RunSummary } from '#core/api';
import { Catalog, LiveModel, type RunPage, type RunQuery } from '#core/catalog';
import { BREAKING_ASPECTS } from '#core/diff';
import type { Run } from '#core/events';
import { LogReader, RunFacts, type ChangeQuery } from '#storage/postgres';
import { entriesFor } from '../log/feed-entry.js';
import { requireKnownNames } from '../log/known-names.js';

const SCAN_PAGE = 1000;

type Selection = Omit<ChangeQuery, 'limit'> & { readonly scope: ReadScope };

/** Lists and counts what one run changed. Whether a change breaks something is known only from its diff. */
@Injectable()
export class RunChanges {
  constructor(
    private readonly reader: LogReader,
    private readonly facts: RunFacts,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {}

  async page(scope: ReadScope, run: Run, query: RunQuery): Promise<Omit<RunPage, 'run'>> {
    const { limit, cursor, breaking, aspect: aspectName, entityType, find: inUrn, points } = query;
    requireKnownNames(this.liveModel.current.model, { entityType, aspectName });
    const selection = { ...selectionOf(scope, run, cursor), aspectName, entityType, inUrn, points };
    const { changes, more } = await (breaking ? this.breaking(selection, limit) : this.diffed(selection, limit));
    return { changes, cursor: more ? changes.at(-1)?.sequence.toString() : undefined };
  }

  async summary(scope: ReadScope, run: Run): Promise<RunSummary> {
    const { changes, ...counts } = await this.facts.counts(scope, run.runId);
    let [breaking, uncompared] = [0, 0];
    for await (const change of this.thatMayBreak(selectionOf(scope, run))) {
      breaking += breaksIn(change);
      if (change.erased || !(change.value ?? change.previousValue)) uncompared++;
    }
    return { ...counts, breaking, uncompared, trimmed: Math.max(run.changes - changes, 0) };
  }

  private async diffed(selection: Selection, limit: number): Promise<{ changes: LoggedChange[]; more: boolean }> {
    const { changes, more } = await this.reader.changes({ ...selection, limit });
    const reading = { catalog: this.catalog, bound: this.liveModel.current, principal: readerOf(selection.scope) };
    return { changes: await entriesFor(reading, changes), more };
  }

  private async breaking(selection: Selection, limit: number): Promise<{ changes: LoggedChange[]; more: boolean }> {
    const changes: LoggedChange[] = [];
    for await (const change of this.thatMayBreak(selection)) {
      if (breaksIn(change) === 0) continue;
      if (changes.length === Math.min(limit, SCAN_PAGE)) return { changes, more: true };
      changes.push(change);
    }
    return { changes, more: false };
  }

  private async *thatMayBreak(selection: Selection): AsyncGenerator<LoggedChange> {
    for (let { after } = selection, more = true; more;) {
      const page = await this.diffed({ ...selection, after, replacesOneOf: BREAKING_ASPECTS }, SCAN_PAGE);
      yield* page.changes;
      [after, more] = [page.changes.at(-1)?.sequence, page.more];
    }
  }
}

function selectionOf(scope: ReadScope, { runId, firstSequence, lastSequence }: Run, cursor = 0): Selection {
  return { scope, runId, after: Math.max(cursor, firstSequence - 1), through: lastSequence };
}

function breaksIn({ diff = [] }: LoggedChange): number {
  return diff.filter(({ breaking }) => breaking).length;
}
