import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import { Rejections, type Paging, type RejectionsPage } from '#core/catalog';
import { RejectionStore } from '#storage/postgres';

@Injectable()
export class LocalRejections extends Rejections {
  constructor(private readonly store: RejectionStore) {
    super();
  }

  async page({ readScope }: Principal, { limit, cursor }: Paging): Promise<RejectionsPage> {
    const found = await this.store.latest(readScope, limit + 1, cursor);
    const rejections = found
      .slice(0, limit)
      .map(({ origin, ...rejection }) => ({ ...rejection, source: origin ? 'kafka' : 'async', ...origin }) as const);
    return { rejections, cursor: found.length > limit ? rejections.at(-1)?.id.toString() : undefined };
  }
}
