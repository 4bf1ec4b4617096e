import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { startClient, type ClientSession } from '../support/datahub-session.js';
import { createDatabase } from '../support/postgres.js';
import { ownerOf, schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, startServer } from '../support/server.js';

const [RAW, ORDERS, REPORT] = [
  datasetUrn('raw_orders', 'kafka'),
  datasetUrn('shop.customer_orders', 'snowflake'),
  datasetUrn('shop.report', 'snowflake'),
];
const DRAFT = 'urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.draft,DEV)';
const RETIRED = datasetUrn('shop.retired', 'snowflake');
const [DB, SCHEMA] = ['urn:li:container:db', 'urn:li:container:schema'];
const SALES = 'urn:li:domain:4f1c';

let server: Awaited<ReturnType<typeof startServer>>;
let client: ClientSession;

beforeAll(async () => {
  server = await startServer(['serve'], { optimised: true });
  client = await startClient(server.url);
  await server.write(
    ...[RAW, ORDERS, REPORT].map((urn) => schemaOf(urn, { id: 'int', total: 'numeric' })),
    upstreamOf(ORDERS, RAW, 'total'),
    upstreamOf(REPORT, ORDERS, 'total'),
    mcp(ORDERS, 'datasetProperties', {
      name: 'customer_orders',
      description: 'One row an order',
      customProperties: { tier: 'gold' },
    }),
    mcp(REPORT, 'datasetProperties', { name: 'report' }),
    mcp(REPORT, 'subTypes', { typeNames: ['View'] }),
    mcp(DRAFT, 'status', { removed: false }),
    mcp(RETIRED, 'status', { removed: true }),
    tagsOf(ORDERS, 'pii'),
    ownerOf(ORDERS, 'rosa'),
    mcp(REPORT, 'editableSchemaMetadata', {
      editableSchemaFieldInfo: [{ fieldPath: 'id', globalTags: { tags: [{ tag: 'urn:li:tag:pii' }] } }],
    }),
    mcp(SALES, 'domainProperties', { name: 'Sales' }),
    mcp(ORDERS, 'domains', { domains: [SALES] }),
    mcp(DB, 'containerProperties', { name: 'db' }),
    mcp(SCHEMA, 'container', { container: DB }),
    mcp(SCHEMA, 'browsePathsV2', { path: [{ id: DB, urn: DB }] }),
    mcp(ORDERS, 'container', { container: SCHEMA }),
    mcp(ORDERS, 'browsePathsV2', { path: [DB, SCHEMA].map((id) => ({ id, urn: id })) }),
    mcp('urn:li:corpuser:rosa', 'corpUserInfo', { active: true, displayName: 'Rosa', email: 'rosa@example.com' }),
    mcp('urn:li:glossaryTerm:9a', 'glossaryTermInfo', { name: 'Revenue', definition: '', termSource: 'INTERNAL' }),
  );
}, 300_000);
afterAll(async () => {
  await client?.stop();
  await server?.stop();
});

const lines = (text: string) => text.split('\n').filter((line) => line !== '');

describe('search', () => {
  it('answers `datahub search` with entities, filters, sorting and facets', async () => {
    const page = JSON.parse(await client.cli('search', 'customer orders'));
    expect(page.searchResults[0].entity).toMatchObject({ urn: ORDERS, properties: { name: 'customer_orders' } });
    expect(await client.cli('search', 'customer orders', '--table')).toContain('customer_orders');
    const found = async (...args: string[]) => lines(await client.cli('search', '*', '--urns-only', ...args));
    expect(await found('--filter', 'platform=kafka')).toEqual([RAW]);
    expect(await found('--where', 'platform = snowflake AND env = DEV')).toEqual([DRAFT]);
    expect(
      await found(
        '--filter',
        'platform=snowflake',
        '--sort-by',
        '_entityName',
        '--sort-order',
        'desc',
        '--offset',
        '1',
      ),
    ).toEqual([REPORT, ORDERS]);
    expect(await client.cli('search', '*', '--facets-only')).toContain('urn:li:dataPlatform:snowflake');
  });

  it('answers get_urns_by_filter, one entity a page', async () => {
    const found = (filter: object) => client.py`sorted(graph.get_urns_by_filter(batch_size=1, **${filter}))`;
    expect(await found({ platform: 'snowflake' })).toEqual([ORDERS, DRAFT, REPORT]);
    expect(await found({ platform: 'snowflake', env: 'DEV' })).toEqual([DRAFT]);
    expect(await found({ container: DB })).toEqual([SCHEMA, ORDERS]);
    expect(await found({ entity_types: ['corpuser', 'domain'], query: 'rosa' })).toEqual(['urn:li:corpuser:rosa']);
    expect(await found({ query: 'custmer' })).toEqual([]);
    expect(await client.py`list(graph.get_urns_by_filter(status=RemovedStatusFilter.ONLY_SOFT_DELETED))`).toEqual([
      RETIRED,
    ]);
    expect(
      await client.py`list(graph.get_urns_by_filter(platform="snowflake", status=RemovedStatusFilter.ALL))`,
    ).toHaveLength(4);
  });

  it("answers the SDK's filters", async () => {
    expect(
      await client.py`
        [sorted(map(str, client.search.get_urns(filter=each))) for each in [
          F.tag("urn:li:tag:pii"),
          F.and_(F.platform("snowflake"), F.not_(F.owner("urn:li:corpuser:rosa")), F.env("PROD")),
          F.or_(F.entity_subtype("View"), F.domain(${SALES})),
          F.has_custom_property("tier", "gold"),
          F.container(${DB}, direct_descendants_only=True),
          F.soft_deleted(RemovedStatusFilter.ONLY_SOFT_DELETED),
          F.custom_filter("name", "END_WITH", ["_orders"]),
        ]]`,
    ).toEqual([[ORDERS, REPORT], [REPORT], [ORDERS, REPORT], [ORDERS], [SCHEMA], [RETIRED], [ORDERS]]);
  });

  it('resolves names, lists URNs and preloads schemas', async () => {
    expect(
      await client.py`[client.resolve.domain(name="Sales"), client.resolve.user(email="rosa@example.com"), client.resolve.term(name="Revenue")]`,
    ).toEqual([SALES, 'urn:li:corpuser:rosa', 'urn:li:glossaryTerm:9a']);
    expect(await client.py`graph.list_all_entity_urns("container", 1, 5)`).toEqual([SCHEMA]);
    expect(
      await client.py`
        from datahub.sql_parsing.schema_resolver_provider import provide_schema_resolver
        provide_schema_resolver(graph, "kafka", None, "PROD").resolve_urn(${RAW})[1]`,
    ).toEqual({ id: 'int', total: 'numeric' });
  });
});

describe('lineage', () => {
  it('answers `datahub lineage` for tables, columns and paths', async () => {
    const walk = async (...args: string[]) => JSON.parse(await client.cli('lineage', ...args, '--format', 'json'));
    expect(await walk('--urn', REPORT, '--hops', '3')).toMatchObject({
      results: [
        { urn: ORDERS, hops: 1 },
        { urn: RAW, hops: 2 },
      ],
    });
    expect(await walk('--urn', RAW, '--direction', 'downstream', '--column', 'total', '--hops', '1')).toMatchObject({
      results: [{ urn: ORDERS }],
    });
    expect(await client.cli('lineage', 'path', '--from', RAW, '--to', REPORT)).toContain('Path found (2 hops)');
  });

  it("answers the SDK's reads, page by page and filtered", async () => {
    expect(
      await client.py`[(r.urn, r.hops) for r in client.lineage.get_lineage(source_urn=${RAW}, direction="downstream", max_hops=5, count=1)]`,
    ).toEqual([
      [ORDERS, 1],
      [REPORT, 2],
    ]);
    expect(
      await client.py`[r.urn for r in client.lineage.get_lineage(source_urn=${REPORT}, max_hops=2, filter=F.platform("kafka"))]`,
    ).toEqual([RAW]);
    expect(
      await client.py`[(r.urn, {p.column_name for p in r.paths} == {"total"}) for r in client.lineage.get_lineage(source_urn=${REPORT}, source_column="total", max_hops=2)]`,
    ).toEqual([
      [ORDERS, true],
      [RAW, true],
    ]);
  });

  it("takes the SDK's entities and lineage", async () => {
    const [source, copy] = [datasetUrn('source', 'mysql'), datasetUrn('copy', 'mysql')];
    expect(
      await client.py`
        from datahub.sdk import Chart, DataFlow, DataJob, Dataset
        source, copy = (Dataset(platform="mysql", name=name, schema=[("id", "int")]) for name in ["source", "copy"])
        flow = DataFlow(platform="airflow", name="nightly")
        job, chart = DataJob(name="load", flow=flow), Chart(platform="looker", name="trend")
        client.entities.create(source)
        for entity in [copy, flow, job, chart]: client.entities.upsert(entity)
        copy = client.entities.get(copy.urn)
        copy.add_tag("urn:li:tag:copied")
        client.entities.update(copy)
        client.lineage.add_lineage(upstream=source.urn, downstream=copy.urn, column_lineage=True, transformation_text="SELECT id FROM source")
        client.lineage.add_lineage(upstream=copy.urn, downstream=job.urn)
        client.lineage.add_lineage(upstream=copy.urn, downstream=chart.urn)
        sorted((r.hops, r.type) for r in client.lineage.get_lineage(source_urn=source.urn, direction="downstream", max_hops=3))`,
    ).toEqual([
      [1, 'DATASET'],
      [2, 'CHART'],
      [2, 'DATA_JOB'],
    ]);
    expect(
      await client.py`[r.urn for r in client.lineage.get_lineage(source_urn=${copy}, source_column="id")]`,
    ).toEqual([source]);
    expect(await client.py`list(client.search.get_urns(query="copied"))`).toEqual([copy]);
  });
});

describe('delete', () => {
  const found = (platform: string) => client.py`sorted(graph.get_urns_by_filter(platform=${platform}))`;
  const exists = (urn: string) => client.py`graph.exists(${urn})`;
  const [A, B] = [datasetUrn('a', 'oracle'), datasetUrn('b', 'oracle')];

  it('soft-deletes by URN and by platform, and undoes it', async () => {
    await server.write(tagsOf(A, 'x'), tagsOf(B, 'x'));
    await client.cli('delete', '--urn', A);
    expect([await found('oracle'), await exists(A)]).toEqual([[B], true]);
    await client.cli('delete', '--platform', 'oracle');
    expect(await found('oracle')).toEqual([]);
    await client.cli('delete', 'undo-by-filter', '--urn', B);
    expect(await found('oracle')).toEqual([B]);
    await client.cli('delete', 'undo-by-filter', '--platform', 'oracle');
    expect(await found('oracle')).toEqual([A, B]);
  });

  it('hard-deletes by URN and by platform, and nothing else', async () => {
    await client.cli('delete', '--urn', A, '--hard');
    expect([await exists(A), await exists(B)]).toEqual([false, true]);
    await client.cli('delete', '--platform', 'oracle', '--hard');
    expect([await exists(B), await found('kafka')]).toEqual([false, [RAW]]);
  });

  it('takes a hard-deleted tag off tables and columns', async () => {
    await server.write(mcp('urn:li:tag:pii', 'tagProperties', { name: 'pii' }), tagsOf(RETIRED, 'pii', 'old'));
    expect(await client.cli('delete', 'references', '--urn', 'urn:li:tag:pii', '--dry-run')).toContain(
      'Found 3 references',
    );
    await client.cli('delete', '--urn', 'urn:li:tag:pii', '--hard');
    expect(await client.py`graph.get_tags(${RETIRED})`).toEqual({ tags: [{ tag: 'urn:li:tag:old' }] });
    expect(await client.py`list(client.search.get_urns(filter=F.tag("urn:li:tag:pii")))`).toEqual([]);
  });

  it('deletes a range of timeseries points', async () => {
    const days = ['2024-01-01', '2024-02-01', '2024-03-01'].map((day) => Date.parse(day));
    await server.write(...days.map((timestampMillis) => mcp(RAW, 'datasetProfile', { timestampMillis, rowCount: 1 })));
    await client.cli(
      'delete',
      '--urn',
      RAW,
      '--hard',
      '--aspect',
      'datasetProfile',
      '--start-time',
      '2024-01-15',
      '--end-time',
      '2024-02-15',
    );
    expect(
      await client.py`[p.timestampMillis for p in graph.get_timeseries_values(${RAW}, m.DatasetProfileClass, {"or": []})]`,
    ).toEqual([days[2], days[0]]);
  });

  // The client lists everything first, and then sends one request for each, so only the listing depends on how many there are.
  it('finds all of a platform of 12,000 datasets, and leaves none of several pages', async () => {
    const urns = Array.from({ length: 12_000 }, (_, at) =>
      datasetUrn(`table_${at}`, 'teradata').replace('PROD', at % 30 ? 'PROD' : 'DEV'),
    );
    for (let at = 0; at < urns.length; at += 2000)
      await server.write(...urns.slice(at, at + 2000).map((urn) => mcp(urn, 'status', { removed: false })));
    const total = async () =>
      (await server.get('/api/v1/search?filter=platform:teradata&includeDeleted&limit=0')).body.total;
    await eventually(async () => expect(await total()).toBe(12_000));
    expect(await client.py`sorted(graph.get_urns_by_filter(platform="teradata"))`).toEqual(urns.toSorted());
    const hardDelete = (...args) => client.cli('delete', '--platform', 'teradata', '--hard', '--force', ...args);
    expect(await hardDelete('--dry-run')).toContain('Would delete 12000 entities');

    expect(await hardDelete('--env', 'DEV', '--batch-size', '150', '--workers', '16')).toContain(
      'Found 400 dataset urn(s)',
    );
    expect(
      await client.py`list(graph.get_urns_by_filter(platform="teradata", env="DEV", status=RemovedStatusFilter.ALL))`,
    ).toEqual([]);
    expect(await total()).toBe(11_600);
  }, 240_000);

  it('deletes a container with all below it', async () => {
    await client.cli('delete', '--urn', DB, '--recursive');
    expect(await client.py`sorted(graph.get_urns_by_filter(status=RemovedStatusFilter.ONLY_SOFT_DELETED))`).toEqual([
      DB,
      SCHEMA,
      ORDERS,
      RETIRED,
    ]);
  });
});

describe('stateful ingestion of a real Postgres database', () => {
  it("has a view's column lineage, and soft-deletes a table once it is dropped", async () => {
    const database = await createDatabase();
    try {
      await database.query(`
        CREATE TABLE payments (id int PRIMARY KEY, amount numeric);
        CREATE TABLE scratch (id int);
        CREATE VIEW takings AS SELECT sum(amount) AS total FROM payments`);
      const { host, username, password, pathname } = new URL(database.url);
      const config = {
        host_port: host,
        username,
        password,
        database: pathname.slice(1),
        stateful_ingestion: { enabled: true },
      };
      const recipe = client.file('recipe.yml', { pipeline_name: 'nightly', source: { type: 'postgres', config } });
      const ingest = () => client.cli('ingest', '--config', recipe, '--no-spinner', '--no-progress');
      const [payments, scratch, takings] = ['payments', 'scratch', 'takings'].map((name) =>
        datasetUrn(`${config.database}.public.${name}`),
      );
      const tables = () => client.py`sorted(graph.get_urns_by_filter(platform="postgres", entity_types=["dataset"]))`;

      await ingest();
      expect(await tables()).toEqual([payments, scratch, takings]);
      const column = encodeURIComponent(`urn:li:schemaField:(${takings},total)`);
      expect((await server.get(`/api/v1/lineage/${column}?direction=upstream`)).body.edges).toMatchObject([
        { upstream: `urn:li:schemaField:(${payments},amount)` },
      ]);

      await database.query('DROP TABLE scratch');
      await ingest();
      expect(await tables()).toEqual([payments, takings]);
      expect(await client.py`graph.get_aspect(${scratch}, m.StatusClass).removed`).toBe(true);
      expect(await client.cli('state', 'inspect', '--pipeline-name', 'nightly', '--platform', 'postgres')).toContain(
        payments,
      );
    } finally {
      await database.drop();
    }
  }, 240_000);
});
