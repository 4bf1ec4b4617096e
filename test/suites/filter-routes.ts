import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { getCaughtUp } from '../support/caught-up.js';
import { schemaOf, tagsOf } from '../support/proposals.js';
import { datasetUrn, mcp, startServer } from '../support/server.js';

const [SAMPLES, ASSAYS, KEYS] = ['lab.samples', 'lab.assays', 'vault.keys'].map((name) => datasetUrn(name));
const KEEP_DAYS = 'urn:li:structuredProperty:io.demo.keepDays';
const FIELD = 'structuredProperties.io.demo.keepDays';
const keeps = (urn: string, double: number) =>
  mcp(urn, 'structuredProperties', { properties: [{ propertyUrn: KEEP_DAYS, values: [{ double }] }] });

/** Filters by HTTP, on every protocol, in whichever store `storeArgs` names. */
export function describeFilterRoutes(storeArgs: string[]) {
  let server: Awaited<ReturnType<typeof startServer>>;

  beforeAll(async () => {
    server = await startServer(['serve', ...storeArgs]);
    await server.write(
      mcp(KEEP_DAYS, 'propertyDefinition', {
        qualifiedName: 'io.demo.keepDays',
        valueType: 'urn:li:dataType:datahub.number',
        entityTypes: ['urn:li:entityType:datahub.dataset'],
      }),
      keeps(SAMPLES, 30),
      keeps(ASSAYS, 7),
    );
  });
  afterAll(() => server?.stop());

  const native = (query: Record<string, string>) => getCaughtUp(server, `/api/v1/search?${new URLSearchParams(query)}`);
  const found = async (query: Record<string, string>) => (await native(query)).body.results.map(({ urn }) => urn);

  /** Each gives the URNs of datasets, or the text of the error. */
  const DATAHUB_ROUTES = {
    async 'Rest.li'(input: string, and: object[]) {
      const { status, body } = await server.post('/entities?action=search', {
        entity: 'dataset',
        input,
        filter: { or: [{ and }] },
      });
      return status === 200 ? body.value.entities.map(({ entity }) => entity) : `${status} ${body.message}`;
    },
    async OpenAPI(query: string, criteria: object[]) {
      const path = `/openapi/v3/entity/scroll?${new URLSearchParams({ query })}`;
      const { status, body, text } = await server.post(path, {
        entities: ['dataset'],
        filter: { and: [{ criteria }] },
      });
      return status === 200 ? body.entities.map(({ urn }) => urn) : `${status} ${text}`;
    },
    async GraphQL(text: string, and: object[]) {
      const query = `query ($input: ScrollAcrossEntitiesInput!) { scrollAcrossEntities(input: $input) { searchResults { entity { urn } } } }`;
      const variables = { input: { query: text, types: ['DATASET'], orFilters: [{ and }] } };
      const { data, errors } = (await server.post('/api/graphql', { query, variables })).body;
      return errors
        ? `${errors[0].extensions.code} ${errors[0].message}`
        : data.scrollAcrossEntities.searchResults.map(({ entity }) => entity.urn);
    },
  };

  describe.each(Object.entries(DATAHUB_ROUTES))('%s', (_, search) => {
    it('filters by a structured property', async () => {
      expect(await search('*', [{ field: FIELD, values: ['30'] }])).toEqual([SAMPLES]);
      expect(await search('lab', [{ field: FIELD, values: ['30'], negated: true }])).toEqual([ASSAYS]);
      expect(await search('*', [{ field: FIELD, values: [], condition: 'EXISTS' }])).toEqual([ASSAYS, SAMPLES]);
    });

    it("reads DataHub's query syntax", async () => {
      expect(await search('samples OR nothing', [])).toEqual([SAMPLES]);
      expect(await search('/q structuredProperties.io_demo_keepDays:[1 TO 10]', [])).toEqual([ASSAYS]);
    });

    it('refuses what it cannot answer, by name', async () => {
      const unknown = { field: 'upstreamCountFeature', values: ['0'], negated: true };
      expect(await search('*', [unknown])).toMatch(/^(400|invalid) .*upstreamCountFeature/);
      expect(await search('samples~1', [])).toMatch(/^(400|invalid) .*fuzzy/);
    });
  });

  it('refuses a Rest.li filter of an unknown shape, which would select everything', async () => {
    const filter = { and: [{ field: 'platform', values: ['none'] }] };
    expect((await server.post('/entities?action=search', { entity: 'dataset', input: '*', filter })).status).toBe(400);
  });

  describe('native search', () => {
    it('filters, sorts and counts by a structured property', async () => {
      expect(await found({ filter: `${FIELD}:>8` })).toEqual([SAMPLES]);
      expect(await found({ filter: `${FIELD}:*`, sort: `-${FIELD}` })).toEqual([SAMPLES, ASSAYS]);
      expect((await native({ q: 'samples', facets: FIELD })).body.facets).toMatchObject([
        { field: FIELD, values: [{ value: '30' }] },
      ]);
      expect(await native({ q: 'within:Mining' })).toMatchObject({
        status: 400,
        text: expect.stringContaining('Mining'),
      });
    });

    it("forgets a hard-deleted table's columns, and its namesake inherits nothing", async () => {
      const column = `urn:li:schemaField:(${KEYS},quokka_id)`;
      await server.write(schemaOf(KEYS, { quokka_id: 'int' }), tagsOf(column, 'secret'));
      expect(await found({ q: 'tag:secret' })).toEqual([KEYS, column]);
      await server.post('/entities?action=delete', { urn: KEYS });
      expect(await found({ q: 'quokka_id', includeDeleted: 'true' })).toEqual([]);
      await server.write(schemaOf(KEYS, { quokka_id: 'int' }));
      expect(await found({ q: 'tag:secret' })).toEqual([]);
      expect((await server.get(`/api/v1/entities/${encodeURIComponent(column)}`)).status).toBe(404);
    });
  });
}
