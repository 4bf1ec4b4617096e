import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';
import { SYSTEM, type Principal } from '#core/access';
import { Catalog, Deletes, type Deleted, type DeleteOrder } from '#core/catalog';
import { pointIdBounds } from '#core/events';
import { CurrentAspects } from '#storage/postgres';
import { Writer } from './writer.js';

@Injectable()
export class LocalDeletes extends Deletes {
  constructor(
    private readonly writer: Writer,
    private readonly catalog: Catalog,
    private readonly current: CurrentAspects,
  ) {
    super();
  }

  async delete(principal: Principal, { urn: text, aspectName, ...bounds }: DeleteOrder): Promise<Deleted> {
    const { urn, entity } = await this.catalog.locateFor(principal, 'WRITE', text);
    const aspect = aspectName === undefined ? undefined : this.catalog.aspectOf(entity, aspectName);
    if (aspect && !aspect.timeseries)
      throw new Failure('invalid', `${aspect.name} is not a timeseries aspect; send a DELETE proposal to remove it`);

    const range = aspect || bounds.start !== undefined || bounds.end !== undefined ? bounds : undefined;
    const aspects = range ? 0 : (await this.catalog.entity(SYSTEM, urn)).length;
    const points = await this.current.countPoints({ urn, aspectName: aspect?.name, ...pointIdBounds(bounds) });
    const proposals = [{ urn, changeType: 'DELETE', aspectName, range } as const];
    const { outcomes } = await this.writer.submit({ proposals, principal, atomic: true });
    return { urn, aspects, points, outcomes };
  }
}
