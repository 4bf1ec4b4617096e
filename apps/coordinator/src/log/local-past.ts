import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import type { Moment } from '#core/api';
import { Catalog, forReading, LiveModel, Past, type ReadAspect } from '#core/catalog';
import { LogReader } from '#storage/postgres';

@Injectable()
export class LocalPast extends Past {
  constructor(
    private readonly reader: LogReader,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async entityAsOf(principal: Principal, text: string, moment: Moment): Promise<ReadAspect[]> {
    const { urn, entity } = this.catalog.locateFor(principal, 'READ', text);
    const stored = await this.reader.entityAt(urn, [...entity.aspects.keys()], await this.reader.sequenceAt(moment));
    return stored.map((aspect) => forReading(this.liveModel.current, aspect));
  }

  async version(
    principal: Principal,
    text: string,
    aspectName: string,
    version: number,
  ): Promise<ReadAspect | undefined> {
    const { urn, entity } = this.catalog.locateFor(principal, 'READ', text);
    this.catalog.aspectOf(entity, aspectName);
    if (version === 0) return (await this.catalog.entity(principal, urn, [aspectName]))[0];
    const stored = await this.reader.version(urn, aspectName, version);
    return stored && forReading(this.liveModel.current, stored);
  }
}
