import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';
import { forbidden, type Principal } from '#core/access';
import { Catalog, reasonFor, WriteTraces, type RejectionRange, type TracedRejection } from '#core/catalog';
import { RejectionStore } from '#storage/postgres';

@Injectable()
export class LocalWriteTraces extends WriteTraces {
  constructor(
    private readonly store: RejectionStore,
    private readonly catalog: Catalog,
  ) {
    super();
  }

  async rejections(
    principal: Principal,
    range: RejectionRange,
    urns: readonly string[],
  ): Promise<Map<string, ReadonlyMap<string, TracedRejection>>> {
    const normalised = new Map(urns.map((given) => [given, this.catalog.locate(given).urn]));
    const byUrn = new Map([...normalised.values()].map((urn) => [urn, new Map<string, TracedRejection>()]));
    const asked = [...byUrn.keys()];
    const readable = new Set(await this.catalog.permitted(principal, 'READ', asked));
    const writable = new Set(await this.catalog.permitted(principal, 'WRITE', asked));
    const refused = asked.find((urn) => !readable.has(urn) && !writable.has(urn));
    if (refused !== undefined) throw forbidden(principal, 'READ', refused);

    const stored = range.count === 0 ? [] : await this.store.within(range);
    if (stored.length < range.count)
      throw new Failure('gone', 'some of this write was rejected, and the rejections are no longer stored');
    for (const { urn, aspectName, code, reason, actor } of stored) {
      // A reason may quote a stored value, and a trace id can be made up.
      const isShown = actor === principal.actor || readable.has(urn);
      byUrn.get(urn)?.set(aspectName, {
        code,
        reason: isShown ? reasonFor(principal, { actor, reason }) : 'the reason needs READ',
      });
    }
    return new Map([...normalised].map(([given, urn]) => [given, byUrn.get(urn) ?? new Map()]));
  }
}
