import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { MAX_PAGE_SIZE, parseInput, queryCount, queryNames } from '#core/api';
import { Catalog, Graph, LiveModel, Search, type Edge, type EdgeScroll, type Filter } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { entityNamed, locateIn } from '../path-names.js';
import {
  relationshipBody,
  scrollQuery,
  sliceTest,
  v3Filter,
  type RelationshipBody,
  type ScrollPage,
} from './scrolling.js';

const direction = z
  .string()
  .toUpperCase()
  .pipe(z.enum(['INCOMING', 'OUTGOING']))
  .default('OUTGOING');
const names = queryNames.transform((listed) => (listed.includes('*') ? [] : listed));

const listQuery = z.object({
  urn: z.string(),
  direction,
  relationshipTypes: names,
  start: queryCount.default(0),
  count: queryCount.default(200),
});
const entityQuery = scrollQuery.extend({ direction, relationshipType: names, 'relationshipType[]': names });
const filteredQuery = scrollQuery.extend({
  direction,
  relationshipTypes: names,
  sourceTypes: queryNames,
  destinationTypes: queryNames,
});
const filters = z
  .object({
    sourceFilter: v3Filter,
    destinationFilter: v3Filter,
    edgeFilter: v3Filter.refine((filter) => filter.flat().length === 0, 'is not supported; use relationshipTypes'),
  })
  .prefault({});

interface Related extends Record<'start' | 'count' | 'total', number> {
  readonly entities: { urn: string; relationshipType: string; via?: string }[];
}

type Relationships = ScrollPage<RelationshipBody>;
type Paging = z.output<typeof scrollQuery>;

@Controller('openapi')
export class RelationshipsController {
  constructor(
    private readonly graph: Graph,
    private readonly search: Search,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {}

  /** `count` is the number returned: DataHub's client pages until it is 0. */
  @Get('relationships/v1')
  @IndexRead('datahub')
  async list(@Caller() principal: Principal, @Query() query: unknown): Promise<Related> {
    const { urn, direction, relationshipTypes, start, count } = parseInput(listQuery, query);
    const incoming = direction === 'INCOMING';
    const { total, edges } = await this.graph.relationships(
      {
        urn: this.catalog.locate(urn).urn,
        direction: incoming ? 'incoming' : 'outgoing',
        names: relationshipTypes,
        start,
        count: Math.min(count, MAX_PAGE_SIZE),
      },
      principal,
    );
    const entities = edges.map(({ source, target, name, via }) => ({
      urn: incoming ? source : target,
      relationshipType: name,
      via,
    }));
    return { start, count: entities.length, total, entities };
  }

  @Get(['v2/relationship/:name', 'v3/relationship/:name'])
  @IndexRead('datahub')
  async ofName(
    @Caller() principal: Principal,
    @Param('name') name: string,
    @Query() query: unknown,
  ): Promise<Relationships> {
    return pageBody(await this.scroll(principal, parseInput(scrollQuery, query), { names: names.parse(name) }));
  }

  @Get(['v2/relationship/:type/:urn', 'v3/relationship/:type/:urn'])
  @IndexRead('datahub')
  async ofEntity(
    @Caller() principal: Principal,
    @Param() path: { type: string; urn: string },
    @Query() input: unknown,
  ): Promise<Relationships> {
    const query = parseInput(entityQuery, input);
    const urn = locateIn(this.catalog, entityNamed(this.liveModel.current.model, path.type), path.urn);
    const end = query.direction === 'INCOMING' ? { targets: [urn] } : { sources: [urn] };
    const names = [...query.relationshipType, ...query['relationshipType[]']];
    return pageBody(await this.scroll(principal, query, { ...end, names }));
  }

  /** With `INCOMING`, the "source" parameters describe the end that an edge points to. Rows always show it as stated. */
  @Post('v3/relationship/scroll')
  @HttpCode(200)
  @IndexRead('datahub')
  async filtered(
    @Caller() principal: Principal,
    @Query() input: unknown,
    @Body() body: unknown,
  ): Promise<Relationships> {
    const query = parseInput(filteredQuery, input);
    const { sourceFilter, destinationFilter } = parseInput(filters, body);
    const near = { types: query.sourceTypes, filter: sourceFilter };
    const far = { types: query.destinationTypes, filter: destinationFilter };
    const [source, target] = query.direction === 'INCOMING' ? [far, near] : [near, far];
    const page = await this.scroll(principal, query, {
      names: query.relationshipTypes,
      sourceTypes: source.types,
      targetTypes: target.types,
      sources: listedUrns(source.filter),
      targets: listedUrns(target.filter),
    });
    const fromSources = await this.narrow(principal, page.edges, 'source', source.filter);
    return pageBody({ ...page, edges: await this.narrow(principal, fromSources, 'target', target.filter) });
  }

  private async scroll(principal: Principal, paging: Paging, edges: Partial<EdgeScroll>): Promise<Page> {
    const inSlice = sliceTest(paging);
    const { count: limit, scrollId: cursor, includeSoftDelete: includeRemoved } = paging;
    const page = await this.graph.scrollEdges({ ...edges, limit, cursor, includeRemoved }, principal);
    return { ...page, edges: page.edges.filter(({ source }) => inSlice(source)) };
  }

  /** Applies a filter that the graph could not, by asking the search index about the page's entities. */
  private async narrow(principal: Principal, edges: Edge[], end: 'source' | 'target', filter: Filter): Promise<Edge[]> {
    if (edges.length === 0 || filter.length === 0 || listedUrns(filter)) return edges;
    const urns = [...new Set(edges.map((edge) => edge[end]))];
    const { results } = await this.search.search(
      { urns, filter, includeSoftDeleted: true, limit: urns.length },
      principal,
    );
    const matching = new Set(results.map(({ urn }) => urn));
    return edges.filter((edge) => matching.has(edge[end]));
  }
}

interface Page {
  readonly edges: Edge[];
  readonly cursor?: string;
}

function pageBody({ edges, cursor }: Page): Relationships {
  return { scrollId: cursor, results: edges.map(relationshipBody) };
}

/** The URNs of a filter that does nothing but list some. */
function listedUrns(filter: Filter): string[] | undefined {
  const criteria = filter.flat();
  const onlyLists =
    filter.every((group) => group.length === 1) &&
    criteria.every(({ field, condition, negated }) => field === 'urn' && condition === 'EQUAL' && !negated);
  const urns = criteria.flatMap(({ values }) => values);
  return onlyLists && urns.length > 0 ? urns : undefined;
}
