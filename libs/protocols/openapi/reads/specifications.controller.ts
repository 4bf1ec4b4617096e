import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { LiveModel } from '#core/catalog';
import { KeyRead } from '#server/http';
import { parseInput, queryCount } from '#core/api';
import type { EntitySpec } from '#model/registry';

const pageQuery = z.object({ start: queryCount.default(0), count: queryCount.default(100) });

/** DataHub's client asks here which aspects it may send. */
@Controller('openapi/v1/registry/models/entity/specifications')
export class SpecificationsController {
  constructor(private readonly liveModel: LiveModel) {}

  @Get()
  @KeyRead()
  list(@Query() query: unknown): object {
    const { start, count } = parseInput(pageQuery, query);
    const entities = [...this.liveModel.current.model.entities.values()];
    const elements = entities.slice(start, start + count).map(specificationOf);
    return { start, count: elements.length, total: entities.length, elements };
  }
}

function specificationOf({ name, keyAspect, aspects }: EntitySpec): object {
  const aspectSpecs = [...aspects.values()].map(({ record }) => ({ aspectAnnotation: record.properties?.Aspect }));
  return { name, keyAspectName: keyAspect.name, aspectSpecs };
}
