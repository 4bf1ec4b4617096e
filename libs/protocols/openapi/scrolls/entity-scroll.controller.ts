import { Body, Controller, Get, HttpCode, Param, Post, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { AspectSpec, EntitySpec } from '#model/registry';
import type { Principal } from '#core/access';
import { parseInput, queryFlag, queryNames, type Facet } from '#core/api';
import { Catalog, latestAspects, LiveModel, Search, type SearchQuery } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { entityBodies, nestedBody, versionOf, type EntityBody, type NestedBody, type Version } from '../bodies.js';
import { aspectNamed, entityNamed, findAspect } from '../path-names.js';
import { scrollQuery, sliceTest, v3Filter } from './scrolling.js';

const order = z.enum(['ASCENDING', 'DESCENDING']);
const entityQuery = scrollQuery.extend({
  query: z.string().default('*'),
  aspects: queryNames,
  aspectNames: queryNames,
  sort: queryNames,
  sortOrder: order.default('ASCENDING'),
  systemMetadata: queryFlag.default(false),
  skipAggregation: queryFlag.default(false),
  scrollIdPerEntity: queryFlag.refine((wanted) => !wanted, 'is not supported; use the scrollId of the page').optional(),
});
const scrollBody = z
  .object({
    entities: z.array(z.string()).nullish(),
    aspects: z.array(z.string()).nullish(),
    filter: v3Filter,
    sortCriteria: z.array(z.object({ field: z.string(), order: order.nullish() })).nullish(),
  })
  .prefault({});

interface FacetBody {
  readonly field: string;
  readonly aggregations: Record<string, number>;
}

interface Scrolled {
  readonly scrollId?: string;
  readonly entities: EntityBody[];
  readonly facets: FacetBody[];
  readonly totalCount: number;
}

/** The `datahub-gc` source reads this type's v2 scroll in the nested shape. */
const NESTED_FOR_CLIENT = 'dataHubExecutionRequest';

@Controller('openapi')
export class EntityScrollController {
  constructor(
    private readonly search: Search,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {}

  @Get(['v2/entity/:type', 'v3/entity/:type'])
  @IndexRead('datahub')
  async ofOneType(
    @Caller() principal: Principal,
    @Param('type') type: string,
    @Req() request: FastifyRequest,
  ): Promise<Partial<Scrolled> & { results?: NestedBody[] }> {
    const query = parseInput(entityQuery, request.query);
    const version = versionOf(request.url);
    const entity = entityNamed(this.liveModel.current.model, type);
    const named = [...query.aspects, ...query.aspectNames].map((name) => aspectNamed(entity, name));
    const aspects = named.length > 0 ? named : versionedAspects(entity);
    const page = await this.scroll(principal, version, query, { entityTypes: [entity.name] }, () => aspects);
    if (version === 'v3') return page;
    const { scrollId, entities } = page;
    return { scrollId, entities, ...(entity.name === NESTED_FOR_CLIENT && { results: entities.map(nestedBody) }) };
  }

  /** Without `aspects` it gives URNs alone, and with an empty list every versioned aspect. */
  @Post('v3/entity/scroll')
  @HttpCode(200)
  @IndexRead('datahub')
  ofManyTypes(@Caller() principal: Principal, @Query() query: unknown, @Body() body: unknown): Promise<Scrolled> {
    const { entities, aspects, filter, sortCriteria } = parseInput(scrollBody, body);
    const entityTypes = entities?.map((name) => entityNamed(this.liveModel.current.model, name).name);
    const sort = sortCriteria?.map(({ field, order }) => ({ field, descending: order === 'DESCENDING' }));
    const narrowing = { entityTypes, filter, ...(sort?.length && { sort }) };
    return this.scroll(principal, 'v3', parseInput(entityQuery, query), narrowing, (entity) =>
      aspects?.length === 0
        ? versionedAspects(entity)
        : (aspects ?? []).flatMap((name) => findAspect(entity, name) ?? []),
    );
  }

  private async scroll(
    principal: Principal,
    version: Version,
    query: z.output<typeof entityQuery>,
    narrowing: Partial<SearchQuery>,
    aspectsOf: (entity: EntitySpec) => AspectSpec[],
  ): Promise<Scrolled> {
    const inSlice = sliceTest(query);
    const descending = query.sortOrder === 'DESCENDING';
    const page = await this.search.search(
      {
        text: query.query,
        syntax: 'datahub',
        sort: (query.sort.length > 0 ? query.sort : ['urn']).map((field) => ({ field, descending })),
        limit: query.count,
        cursor: query.scrollId,
        includeSoftDeleted: query.includeSoftDelete,
        facets: version === 'v3' && !query.skipAggregation && !query.scrollId ? 'default' : undefined,
        ...narrowing,
      },
      principal,
    );
    const urns = page.results.map(({ urn }) => urn).filter(inSlice);
    const wanted = urns.map((urn) => ({ urn, aspects: aspectsOf(this.catalog.locate(urn).entity) }));
    const found = await latestAspects(this.catalog, principal, wanted);
    return {
      scrollId: page.cursor,
      entities: entityBodies(urns, found, { version, systemMetadata: query.systemMetadata }),
      facets: page.facets.map(facetBody),
      totalCount: page.total,
    };
  }
}

function versionedAspects(entity: EntitySpec): AspectSpec[] {
  return [...entity.aspects.values()].filter(({ timeseries }) => !timeseries);
}

function facetBody({ field, values }: Facet): FacetBody {
  return { field, aggregations: Object.fromEntries(values.map(({ value, count }) => [value, count])) };
}
