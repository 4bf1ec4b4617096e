import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import { reasonFor, Rejections, type RejectionsPage, type RejectionsQuery } from '#core/catalog';
import { RejectionSearch } from '#storage/postgres';

@Injectable()
export class LocalRejections extends Rejections {
  constructor(private readonly search: RejectionSearch) {
    super();
  }

  async page(principal: Principal, { limit, cursor, counts, ...filter }: RejectionsQuery): Promise<RejectionsPage> {
    const { readScope } = principal;
    const found = await this.search.latest(readScope, { ...filter, limit: limit + 1, before: cursor });
    const rejections = found.slice(0, limit).map((each) => ({ ...each, reason: reasonFor(principal, each) }));
    return {
      rejections,
      counts: counts ? await this.search.counts(readScope, filter) : undefined,
      cursor: found.length > limit ? rejections.at(-1)?.id.toString() : undefined,
    };
  }
}
