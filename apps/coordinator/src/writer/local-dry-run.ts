import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import { resultOf, type ProposalsReply } from '#core/api';
import { Catalog, DryRun, type PreviewRequest } from '#core/catalog';
import { Database, unlockedView } from '#storage/postgres';
import { readProposal } from '#protocols/datahub-wire';
import { entriesFor } from '../log/feed-entry.js';
import { decideAt } from './commit-group.js';
import { Writer } from './writer.js';

@Injectable()
export class LocalDryRun extends DryRun {
  constructor(
    private readonly writer: Writer,
    private readonly database: Database,
    private readonly catalog: Catalog,
  ) {
    super();
  }

  async preview(principal: Principal, { records, atomic, edit }: PreviewRequest): Promise<ProposalsReply> {
    const ready = await this.writer.check({ proposals: records.map(readProposal), principal, atomic, edit });
    const view = await unlockedView(this.database);
    const [decision] = await decideAt(view, ready.bound, [ready]);
    const urns = new Set(await this.catalog.permitted(principal, 'READ', decision?.drafts.map(({ urn }) => urn) ?? []));
    const readable = decision?.drafts.filter(({ urn }) => urns.has(urn));
    return {
      sequence: view.head.sequence,
      results: decision?.outcomes.flat().map(resultOf) ?? [],
      changes: readable && (await entriesFor({ catalog: this.catalog, bound: ready.bound, principal }, readable)),
    };
  }
}
