import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Json } from '#base/json';
import type { EntitySpec } from '#model/registry';
import { parseInput, queryCount } from '#core/api';
import { LiveModel } from '#core/catalog';
import { KeyRead } from '#server/http';

interface Specification {
  readonly name: string;
  readonly keyAspectName: string;
  readonly aspectSpecs: { aspectAnnotation?: Json }[];
}

const pageQuery = z.object({ start: queryCount.default(0), count: queryCount.default(100) });

/** DataHub's client asks here which aspects it may send. */
@Controller('openapi/v1/registry/models/entity/specifications')
export class SpecificationsController {
  constructor(private readonly liveModel: LiveModel) {}

  @Get()
  @KeyRead()
  list(@Query() query: unknown): { start: number; count: number; total: number; elements: Specification[] } {
    const { start, count } = parseInput(pageQuery, query);
    const entities = [...this.liveModel.current.model.entities.values()];
    const elements = entities.slice(start, start + count).map(specificationOf);
    return { start, count: elements.length, total: entities.length, elements };
  }
}

function specificationOf({ name, keyAspect, aspects }: EntitySpec): Specification {
  const aspectSpecs = [...aspects.values()].map(({ record }) => ({ aspectAnnotation: record.properties?.Aspect }));
  return { name, keyAspectName: keyAspect.name, aspectSpecs };
}
