import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';
import { Failure } from '#base/errors';
import { unknownEntityType } from '#model/registry';
import type { Principal } from '#core/access';
import { MAX_PAGE_SIZE, parseInput, type Facet } from '#core/api';
import { LiveModel, Search } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { RestliAction, type ActionReply } from './action.js';
import { restliFilter } from './parameters.js';
import type { Aggregation, Listed, SearchResult } from './replies.js';

const DEFAULT_COUNT = 5000;

const listRequest = z.object({
  entity: z.string(),
  start: z.int().min(0).default(0),
  count: z.int().min(0).max(MAX_PAGE_SIZE).default(DEFAULT_COUNT),
});
const sortCriterion = z
  .object({ field: z.string(), order: z.enum(['ASCENDING', 'DESCENDING']) })
  .transform(({ field, order }) => ({ field, descending: order === 'DESCENDING' }));
const searchRequest = listRequest.extend({
  input: z.string(),
  filter: restliFilter,
  sort: sortCriterion.nullish(),
  sortCriteria: z.array(sortCriterion).nullish(),
  searchFlags: z.object({ includeSoftDeleted: z.boolean().nullish(), skipAggregates: z.boolean().nullish() }).nullish(),
});

@Controller()
export class EntitySearchController {
  constructor(
    private readonly index: Search,
    private readonly liveModel: LiveModel,
  ) {}

  @RestliAction('entities', 'search')
  @IndexRead('datahub')
  async search(@Caller() principal: Principal, @Body() body: unknown): ActionReply<SearchResult> {
    const { entity, input, filter, sort, sortCriteria, start, count, searchFlags } = parseInput(searchRequest, body);
    const { total, results, facets } = await this.index.search(
      {
        text: input,
        syntax: 'datahub',
        entityTypes: [this.typeNamed(entity)],
        filter,
        includeSoftDeleted: searchFlags?.includeSoftDeleted ?? false,
        sort: sortCriteria ?? (sort ? [sort] : []),
        offset: start,
        limit: count,
        facets: searchFlags?.skipAggregates ? [] : 'default',
      },
      principal,
    );
    const entities = results.map(({ urn, score }) => ({ entity: urn, score }));
    const metadata = { aggregations: facets.map(aggregationOf) };
    return { value: { entities, from: start, pageSize: count, numEntities: total, metadata } };
  }

  /** Soft-deleted entities too: DataHub lists what its database holds. */
  @RestliAction('entities', 'listUrns')
  @IndexRead('datahub')
  async listUrns(@Caller() principal: Principal, @Body() body: unknown): ActionReply<Listed<{ entities: string[] }>> {
    const { entity, start, count } = parseInput(listRequest, body);
    const { total, results } = await this.index.search(
      {
        entityTypes: [this.typeNamed(entity)],
        includeSoftDeleted: true,
        sort: [{ field: 'urn', descending: false }],
        offset: start,
        limit: count,
      },
      principal,
    );
    return { value: { entities: results.map(({ urn }) => urn), start, count: results.length, total } };
  }

  private typeNamed(name: string): string {
    const { model } = this.liveModel.current;
    const entity = model.entity(name);
    if (!entity) throw new Failure('invalid', `entity: ${unknownEntityType(model, name)}`);
    return entity.name;
  }
}

function aggregationOf({ field, displayName, values }: Facet): Aggregation {
  return {
    name: field,
    displayName,
    aggregations: Object.fromEntries(values.map(({ value, count }) => [value, count])),
    filterValues: values.map(({ value, count }) => ({ value, facetCount: count })),
  };
}
