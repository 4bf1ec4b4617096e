import { Injectable } from '@nestjs/common';
import { parseStored, type JsonObject } from '#base/json';
import type { Principal } from '#core/access';
import type { Moment } from '#core/api';
import {
  applyReadMutators,
  Catalog,
  LiveModel,
  Past,
  type ReadAspect,
  type SourcedAspect,
  type SourcesQuery,
} from '#core/catalog';
import { statedItems } from '#core/sources';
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
    const { urn, entity } = await this.catalog.locateFor(principal, 'READ', text);
    const stored = await this.reader.entityAt(urn, [...entity.aspects.keys()], await this.reader.sequenceAt(moment));
    return this.catalog.shown(principal, stored);
  }

  async entityWithSources(
    principal: Principal,
    text: string,
    { asOf, names }: SourcesQuery,
  ): Promise<SourcedAspect[] | undefined> {
    const { urn, entity } = await this.catalog.locateFor(principal, 'READ', text);
    const bound = this.liveModel.current;
    const sequence = asOf ? await this.reader.sequenceAt(asOf) : Number.MAX_SAFE_INTEGER;
    const slots = await this.reader.entityAt(urn, [...entity.aspects.keys()], sequence);
    if (slots.length === 0) return undefined;
    return this.catalog.showing(principal, (hide) =>
      slots.flatMap((slot) => {
        const { aspectName } = slot;
        const aspect = entity.aspects.get(aspectName);
        if (!aspect || !(names?.includes(aspectName) ?? true)) return [];
        const show = (stored: JsonObject): JsonObject | undefined =>
          hide(slot, applyReadMutators(bound, { urn, entityType: entity.name, aspectName }, stored));
        const value = show(parseStored(slot.value));
        return value ? { ...slot, value, items: statedItems(bound.model, aspect, slot, show) } : [];
      }),
    );
  }

  async version(
    principal: Principal,
    text: string,
    aspectName: string,
    version: number,
  ): Promise<ReadAspect | undefined> {
    const { urn, entity } = await this.catalog.locateFor(principal, 'READ', text);
    this.catalog.aspectOf(entity, aspectName);
    if (version === 0) return (await this.catalog.entity(principal, urn, [aspectName]))[0];
    const stored = await this.reader.version(urn, aspectName, version);
    return stored && (await this.catalog.shown(principal, [stored]))[0];
  }
}
