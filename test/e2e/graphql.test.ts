import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { freePorts } from '../../scripts/services/free-ports.js';
import { upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, startServer } from '../support/server.js';

const warehouse = (name: string) => datasetUrn(`warehouse.${name}`, 'snowflake');
const ORDERS = warehouse('core.fct_orders');

let server: Awaited<ReturnType<typeof startServer>>;

let start: Awaited<ReturnType<typeof watchStart>>;

beforeAll(async () => {
  const { port } = await freePorts('port');
  [server, start] = await Promise.all([
    startServer(['serve', '--demo', '--port', String(port)]),
    watchStart(`http://127.0.0.1:${port}`),
  ]);
});
afterAll(() => server.stop());

const countAll = async (url: string) => (await (await fetch(`${url}/api/v1/search?q=*`)).json()).total;

/** Asks as an orchestrator does, from before the port opens, and searches as soon as the server is ready. */
async function watchStart(url: string) {
  const problems = new Set();
  await eventually(async () => {
    const reply = await fetch(`${url}/ready`);
    problems.add((await reply.json()).checks.demo);
    expect(reply.status).toBe(200);
  }, 110_000);
  return { problems: [...problems], found: await countAll(url) };
}

it('has a demo that is not ready until all of it can be found', async () => {
  expect(start).toEqual({ problems: ['it is being loaded', 'ok'], found: await countAll(server.url) });
});

async function ask(query: string, variables = {}) {
  const { status, body } = await server.post('/api/graphql', { query, variables });
  expect({ status, errors: body.errors }).toEqual({ status: 200, errors: undefined });
  return body.data;
}

describe('entities', () => {
  it("follows references, under DataHub's names", async () => {
    const { dataset } = await ask(`{ dataset(urn: "${ORDERS}") {
      type name origin displayName platform { name properties { displayName } }
      properties { name customProperties { key value } }
      container { properties { name } container { displayName } }
      domain { domain { properties { name } } }
      tags { tags { tag { name properties { colorHex } } } }
      glossaryTerms { terms { term { properties { name } } } }
      ownership { owners { type owner { ... on CorpUser { username } ... on CorpGroup { name } } } }
    } }`);
    expect(dataset).toMatchObject({
      type: 'DATASET',
      name: 'warehouse.core.fct_orders',
      origin: 'PROD',
      displayName: 'fct_orders',
      platform: { name: 'snowflake', properties: { displayName: 'Snowflake' } },
      properties: {
        name: 'fct_orders',
        customProperties: expect.arrayContaining([{ key: 'refresh', value: 'nightly' }]),
      },
      container: { properties: { name: 'core' }, container: { displayName: 'warehouse' } },
      domain: { domain: { properties: { name: 'Sales' } } },
      tags: {
        tags: [{ tag: { name: 'certified', properties: { colorHex: '#15803d' } } }, { tag: { name: 'tier-1' } }],
      },
      glossaryTerms: { terms: [{ term: { properties: { name: 'Net Revenue' } } }] },
    });
    expect(dataset.ownership.owners.slice(0, 2)).toEqual([
      { type: 'TECHNICAL_OWNER', owner: { username: 'mei' } },
      { type: 'TECHNICAL_OWNER', owner: { name: 'analytics' } },
    ]);
  });

  it('reads timeseries and relationships', async () => {
    const { dataset } = await ask(`{ dataset(urn: "${ORDERS}") {
      datasetProfile(limit: 2) { columnCount }
      relationships(input: { types: ["Asserts"], direction: INCOMING, count: 1 }) { total relationships { entity { type } } }
    } }`);
    expect(dataset).toEqual({
      datasetProfile: [{ columnCount: 11 }, { columnCount: 10 }],
      relationships: { total: 2, relationships: [{ entity: { type: 'ASSERTION' } }] },
    });
  });

  it('reads the past by moment and by version', async () => {
    const urn = datasetUrn('past');
    const { sequence } = await server.write(mcp(urn, 'datasetProperties', { description: 'first' }));
    await server.write(mcp(urn, 'datasetProperties', { description: 'second' }));
    expect(
      await ask(`{
        then: dataset(urn: "${urn}", asOf: "${sequence}") { properties { description } }
        before: dataset(urn: "${urn}", asOf: "1") { exists }
        now: dataset(urn: "${urn}") { properties { description } datasetProperties(version: -1) { description } }
      }`),
    ).toEqual({
      then: { properties: { description: 'first' } },
      before: { exists: false },
      now: { properties: { description: 'second' }, datasetProperties: { description: 'first' } },
    });
  });

  it('keeps every digit of a long', async () => {
    const urn = datasetUrn('long');
    const proposals = JSON.stringify([mcp(urn, 'datasetProfile', { timestampMillis: 1, rowCount: 7777 })]);
    await server.post('/api/v1/proposals', proposals.replace('7777', '9007199254740993'));
    const { text } = await server.post('/api/graphql', {
      query: `{ dataset(urn: "${urn}") { datasetProfile { rowCount } } }`,
    });
    expect(text).toContain('"rowCount":9007199254740993');
  });
});

describe('search', () => {
  it('answers with matches and facets whose values are entities', async () => {
    const { searchAcrossEntities: found } =
      await ask(`{ searchAcrossEntities(input: { query: "fct_orders", types: [DATASET], count: 1 }) {
      searchResults { entity { urn } } facets { field aggregations { value entity { displayName } } }
    } }`);
    expect(found.searchResults).toEqual([{ entity: { urn: ORDERS } }]);
    expect(found.facets).toContainEqual({ field: '_entityType', aggregations: [{ value: 'DATASET', entity: null }] });
    expect(found.facets.find(({ field }) => field === 'platform').aggregations[0].entity).toEqual({
      displayName: 'Snowflake',
    });
  });

  it('scrolls to the end, each entity once', async () => {
    const query =
      'query ($id: String) { page: scrollAcrossEntities(input: { query: "*", types: [CHART], count: 4, scrollId: $id }) { nextScrollId searchResults { entity { urn } } } }';
    const { page: first } = await ask(query, { id: null });
    const { page: last } = await ask(query, { id: first.nextScrollId });
    expect(last.nextScrollId).toBeNull();
    expect(new Set([...first.searchResults, ...last.searchResults].map(({ entity }) => entity.urn)).size).toBe(6);
  });
});

describe('lineage', () => {
  async function walk(input: object) {
    const query =
      'query ($input: ScrollAcrossLineageInput!) { page: scrollAcrossLineage(input: $input) { nextScrollId searchResults { degree entity { urn } paths { path { urn } } } } }';
    const results = [];
    let scrollId = null;
    do {
      const { page } = await ask(query, { input: { direction: 'DOWNSTREAM', count: 2, scrollId, ...input } });
      results.push(...page.searchResults);
      scrollId = page.nextScrollId;
    } while (scrollId);
    return results;
  }
  const where = (...and: object[]) => ({ orFilters: [{ and }] });

  it('pages through what the native walk finds, at the same distances', async () => {
    const { body } = await server.get(`/api/v1/lineage/${encodeURIComponent(ORDERS)}?direction=downstream`);
    const found = (await walk({ urn: ORDERS })).map(({ entity, degree }) => ({ urn: entity.urn, distance: degree }));
    expect(found).toHaveLength(body.nodes.length - 1);
    expect(found).toEqual(expect.arrayContaining(body.nodes.slice(1)));
  });

  it('filters by degree, type and search fields', async () => {
    const urnsOf = async (input: object) => (await walk({ urn: ORDERS, ...input })).map(({ entity }) => entity.urn);
    expect(
      await urnsOf(where({ field: 'degree', values: ['1'] }, { field: 'tags', values: ['urn:li:tag:pii'] })),
    ).toEqual([warehouse('reporting.customer_orders')]);
    expect(await urnsOf({ types: ['DASHBOARD'], ...where({ field: 'degree', values: ['3+'] }) })).toHaveLength(2);
    expect(await urnsOf({ types: ['DASHBOARD'], ...where({ field: 'degree', values: ['1', '2'] }) })).toEqual([]);
  });

  it("reports a column's lineage as datasets, with a path to each column", async () => {
    const [revenue] = await walk({
      urn: `urn:li:schemaField:(${ORDERS},net_revenue)`,
      query: 'daily_revenue',
      types: ['DATASET'],
    });
    expect(revenue.entity.urn).toBe(warehouse('reporting.daily_revenue'));
    expect(revenue.paths.map(({ path }) => path.map(({ urn }) => /(\w+)\)$/.exec(urn)?.[1]))).toEqual([
      ['net_revenue', 'average_order_value'],
      ['net_revenue', 'net_revenue'],
    ]);
  });

  it('includes an entity that is only referred to', async () => {
    const [urn, ghost] = [datasetUrn('haunted'), datasetUrn('ghost')];
    await server.write(upstreamOf(urn, ghost));
    const found = await walk({
      urn,
      direction: 'UPSTREAM',
      ...where({ field: 'removed', values: ['true'], negated: true }),
    });
    expect(found).toMatchObject([{ entity: { urn: ghost } }]);
  });
});

describe('bad input', () => {
  it.each([
    ['{ dataset(', /Syntax Error/],
    ['{ nothing }', /Cannot query field "nothing"/],
    ['mutation { createTag }', /mutation/],
    ['{ entity(urn: "orders") { urn } }', /not a URN/],
    ['{ dataset(urn: "urn:li:tag:pii") { urn } }', /is tag, not dataset/],
    [`{ entity(urn: "${ORDERS}", asOf: "yesterday") { urn } }`, /asOf/],
    [`{ dataset(urn: "${ORDERS}") { status(version: 1.5) { removed } } }`, /whole number/],
    ['{ searchAcrossEntities(input: { query: "*", count: -1 }) { total } }', /count: must be/],
    ['{ searchAcrossEntities(input: { query: "*", viewUrn: "urn:li:dataHubView:a" }) { total } }', /no saved views/],
    [`{ scrollAcrossLineage(input: { urn: "${ORDERS}", direction: UPSTREAM, scrollId: "x" }) { total } }`, /scrollId/],
  ])('names what is wrong with %s', async (query, message) => {
    expect(await server.post('/api/graphql', { query })).toMatchObject({
      status: 200,
      body: { errors: [{ message: expect.stringMatching(message) }] },
    });
  });

  it('answers a body that is no GraphQL request with 400', async () => {
    expect(await server.post('/api/graphql', { query: 7 })).toMatchObject({
      status: 400,
      body: { errors: [{ message: expect.stringContaining('query') }] },
    });
  });

  it('survives odd URNs and numbers in every read', async () => {
    const query = `query ($urns: [String!]!) { entities(urns: $urns) {
      exists displayName platform { urn } aspects { name } relationships(input: { direction: INCOMING }) { total }
      ... on Dataset { name datasetProfile(startTimeMillis: 99999999999999999999999) { rowCount } status(version: 99999999999999999999999) { removed } }
    } }`;
    const urns = [
      '',
      'urn:li:dataset:x',
      'urn:li:tag:a\0b',
      'urn:li:tag:\ud800',
      'urn:li:constructor:a',
      'urn:li:tag',
      ORDERS,
    ];
    const { status, body } = await server.post('/api/graphql', { query, variables: { urns } });
    expect(status).toBe(200);
    expect(body.data.entities.map((entity) => entity?.exists)).toEqual([
      undefined,
      false,
      false,
      false,
      false,
      false,
      true,
    ]);
  });
});

describe("the web app's files", () => {
  it.each(['/', '/ui/search?q=a', '/ui/entity'])(
    'serves the page at %s, under a policy that allows nothing inline or foreign',
    async (path) => {
      const { status, headers, text } = await server.get(path);
      expect({ status, type: headers.get('content-type') }).toEqual({ status: 200, type: 'text/html; charset=utf-8' });
      expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'(; [a-z-]+ '(self|none)')+$/);
      const script = await server.get(/src="(.+\.js)"/.exec(text)?.[1]);
      expect(script.headers.get('content-encoding')).toBe('gzip');
      expect(script.headers.get('cache-control')).toContain('immutable');
    },
  );

  it.each(['missing.js', '..%2Findex.html'])('has no asset %s', async (name) => {
    expect((await server.get(`/ui/assets/${name}`)).status).toBe(404);
  });
});
