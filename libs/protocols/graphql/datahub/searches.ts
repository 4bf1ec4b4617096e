import type { SearchQuery } from '#core/catalog';
import type { DraftField } from '../draft.js';
import { SELECTION } from '../fixed-types.js';
import { narrowed, pageOf, selectionOf, type PageInput, type Unset } from '../inputs.js';
import type { EntityRef, Reads } from '../reads.js';
import { searchEntities, type SearchInput } from '../search-fields.js';
import { field, refer, type Layer } from './layer.js';

interface Input<Own = object> {
  readonly input: SearchInput & Own;
}

const LIST = 'start: Int, count: Int, query: String, filters: [FacetFilterInput!]';
export const PAGE = 'start: Int, count: Int, total: Int';
export const NEWEST_FIRST = [{ field: 'created', descending: true }];

/** A page of one entity type, under the name that DataHub gives the list. */
export async function listOf(
  entityType: string,
  listName: string,
  input: SearchInput,
  reads: Reads,
  overrides?: Partial<SearchQuery>,
): Promise<object> {
  const plain = { entityTypes: [entityType], facets: undefined, highlight: false, ...overrides };
  const { searchResults, ...page } = await searchEntities(input, reads, plain);
  return { ...page, [listName]: searchResults.map(({ entity }) => entity) };
}

/** DataHub's other ways into the search index. */
export const searches: Layer = {
  types: `
    input SearchInput {
      type: EntityType!, query: String!, start: Int, count: Int
      filters: [FacetFilterInput!], orFilters: [AndFilterInput!], searchFlags: SearchFlags
    }
    input AggregateAcrossEntitiesInput { query: String!, "Without it, the usual facets." facets: [String!] ${SELECTION} }
    type AggregateResults { facets: [FacetMetadata!] }
    input AutoCompleteInput { query: String!, limit: Int, type: EntityType, filters: [FacetFilterInput!], orFilters: [AndFilterInput!] }
    type AutoCompleteResults { query: String, suggestions: [String], entities: [Entity] }

    input SortQueriesInput { sortCriterion: SortCriterion! }
    input ListQueriesInput { ${LIST}, orFilters: [AndFilterInput!], source: QuerySource, datasetUrn: String, sortInput: SortQueriesInput }
    type ListQueriesResult { ${PAGE}, queries: [QueryEntity] }
    input ListOwnershipTypesInput { ${LIST} }
    type ListOwnershipTypesResult { ${PAGE}, ownershipTypes: [OwnershipTypeEntity] }
    input ListDomainsInput { ${LIST}, "Without it, those that have no parent." parentDomain: String }
    type ListDomainsResult { ${PAGE}, domains: [Domain] }
    input DomainEntitiesInput { ${LIST} }
    input ContainerEntitiesInput { ${LIST} }
    type DataProcessInstanceResult { ${PAGE}, runs: [DataProcessInstance] }
  `,
  fields: {
    Query: {
      search: field(
        'SearchResults',
        (_root, { input }: Input<{ type: string }>, reads) => searchEntities({ ...input, types: [input.type] }, reads),
        'input: SearchInput!',
      ),
      aggregateAcrossEntities: field(
        'AggregateResults',
        (_root, { input }: Input<Unset<{ facets: string[] }>>, reads) =>
          searchEntities(input, reads, { limit: 0, facets: input.facets?.length ? input.facets : 'default' }),
        'input: AggregateAcrossEntitiesInput!',
      ),
      autoComplete: field(
        'AutoCompleteResults',
        (_root, args: Input, reads) => complete(args, reads),
        'input: AutoCompleteInput!',
      ),
      listQueries: field(
        'ListQueriesResult',
        (_root, { input }: Input<Unset<{ source: string; datasetUrn: string }>>, reads) => {
          const wanted = narrowed(input, { source: input.source, entities: input.datasetUrn });
          const sortInput = input.sortInput ?? { sortCriterion: { field: 'createdAt', sortOrder: 'DESCENDING' } };
          return listOf('query', 'queries', { ...wanted, sortInput }, reads);
        },
        'input: ListQueriesInput!',
      ),
      listOwnershipTypes: field(
        'ListOwnershipTypesResult',
        (_root, { input }: Input, reads) => listOf('ownershipType', 'ownershipTypes', input, reads),
        'input: ListOwnershipTypesInput!',
      ),
      listDomains: field(
        'ListDomainsResult',
        (_root, { input }: Input<Unset<{ parentDomain: string }>>, reads) => {
          const under = {
            field: 'parentDomain',
            value: input.parentDomain,
            condition: input.parentDomain ? 'EQUAL' : 'IS_NULL',
          } as const;
          return listOf('domain', 'domains', { ...input, filters: [...(input.filters ?? []), under] }, reads);
        },
        'input: ListDomainsInput!',
      ),
    },
    Domain: { entities: members('DomainEntitiesInput', 'domains') },
    Container: { entities: members('ContainerEntitiesInput', 'container') },
    DataProduct: { entities: field('SearchResults', assetsOfProduct, 'input: SearchAcrossEntitiesInput') },
    DataJob: { runs: runs() },
    DataFlow: { runs: runs() },
  },
};

async function complete({ input }: Input<Unset<{ type: string; limit: number }>>, reads: Reads): Promise<object> {
  const selection = selectionOf({ ...input, types: input.type ? [input.type] : null }, reads.model);
  const query = { ...selection, text: input.query ?? '', limit: pageOf({ count: input.limit }, 'limit').count };
  const found = await reads.query(({ search }) => search.autocomplete(query, reads.principal));
  return {
    query: input.query,
    suggestions: found.map(({ name }) => name),
    entities: found.map(({ urn }) => refer(urn)),
  };
}

function members(inputType: string, searchField: string): DraftField {
  const resolve = ({ urn }: EntityRef, { input }: Unset<Input>, reads: Reads): unknown =>
    reads.once([searchField, urn, input], () => searchEntities(narrowed(input ?? {}, { [searchField]: urn }), reads));
  return field('SearchResults', resolve, `input: ${inputType}`);
}

async function assetsOfProduct(product: EntityRef, { input }: Unset<Input>, reads: Reads): Promise<object> {
  const value = await reads.value<{ assets?: { destinationUrn: string }[] }>(product, 'dataProductProperties');
  return searchEntities(input ?? {}, reads, { urns: value?.assets?.map(({ destinationUrn }) => destinationUrn) ?? [] });
}

function runs(): DraftField {
  const resolve = ({ urn }: EntityRef, page: PageInput, reads: Reads): unknown =>
    listOf('dataProcessInstance', 'runs', narrowed<SearchInput>(page, { parentTemplate: urn }), reads, {
      sort: NEWEST_FIRST,
    });
  return { ...field('DataProcessInstanceResult', resolve, 'start: Int, count: Int'), doc: 'Newest first.' };
}
