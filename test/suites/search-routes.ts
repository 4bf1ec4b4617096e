import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { getCaughtUp } from '../support/caught-up.js';
import { ownerOf, schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, mcp, startServer } from '../support/server.js';

const [ORDERS, USERS] = [datasetUrn('db.sales.customer_orders', 'snowflake'), datasetUrn('users', 'kafka')];
const encode = encodeURIComponent;

/** Search by HTTP, natively and on DataHub's routes, in whichever store `storeArgs` names. */
export function describeSearchRoutes(storeArgs: string[]) {
  let server: Awaited<ReturnType<typeof startServer>>;
  /** Answers from a replica of its own, and sends its writes on. */
  let broker: typeof server;

  beforeAll(async () => {
    server = await startServer(['serve', ...storeArgs]);
    broker = await startServer(['broker', '--coordinator', server.url, ...storeArgs]);
    await server.write(
      schemaOf(ORDERS, { id: 'int', total: 'numeric' }),
      mcp(ORDERS, 'datasetProperties', { description: 'Every order', created: { time: Date.parse('2024-06-01') } }),
      ownerOf(ORDERS, 'rosa'),
      mcp(USERS, 'datasetProperties', { name: 'Users', created: { time: Date.parse('2020-06-01') } }),
    );
  });
  afterAll(async () => {
    await broker?.stop();
    await server?.stop();
  });

  const search = async (query: string) => (await getCaughtUp(server, `/api/v1/search?${query}`)).body;
  const found = async (query: string) => (await search(query)).results.map(({ urn }) => urn);
  const action = (name: string, body: object) => broker.post(`/entities?action=${name}`, body);
  const aspectsOf = async (urn: string) => (await server.get(`/api/v1/entities/${encode(urn)}`)).body.aspects;

  describe('the native routes', () => {
    it('searches, with highlights and facets', async () => {
      const page = await search('q=customer+orders');
      expect(page).toMatchObject({
        total: 1,
        results: [{ urn: ORDERS, entityType: 'dataset', name: 'db.sales.customer_orders', description: 'Every order' }],
      });
      expect(page.results[0].matches[0]).toMatchObject({
        field: 'id',
        ranges: [
          [9, 17],
          [18, 24],
        ],
      });
      expect(page.facets).toContainEqual({
        field: 'platform',
        displayName: 'Platform',
        values: [{ value: 'urn:li:dataPlatform:snowflake', name: 'Snowflake', count: 1 }],
      });
    });

    it.each([
      ['filter=platform:snowflake', [ORDERS]],
      ['filter=platform:urn:li:dataPlatform:kafka&filter=platform:snowflake&sort=-name', [USERS, ORDERS]],
      ['type=dataset&filter=-owners:*', [USERS]],
      ['filter=createdAt:>2022-01-01', [ORDERS]],
      ['q=%00total%22(', [ORDERS]],
      ['q=custmer', [ORDERS]],
      ['q=custmer&correct=false', []],
    ])('reads %s', async (query, urns) => expect(await found(query)).toEqual(urns));

    it('pages by cursor', async () => {
      const first = await search('q=*&type=dataset&limit=1');
      const second = await search(`q=*&type=dataset&limit=1&cursor=${first.cursor}`);
      expect([first.results[0].urn, second.results[0].urn, second.cursor]).toEqual([USERS, ORDERS, undefined]);
    });

    it.each([
      ['type=datset', 'Did you mean "dataset"?'],
      ['filter=platfrom:kafka', 'Did you mean "platform"?'],
      ['filter=kafka', 'not of the form field:value'],
      ['sort=nothing', 'not a search field'],
      ['limit=10001', 'at most 10000'],
      ['limit=-1', 'limit'],
      ['q=a&q=b', 'q:'],
      ['cursor=x', 'cursor'],
    ])('refuses %s and says why', async (query, cause) => {
      const { status, body } = await server.get(`/api/v1/search?${query}`);
      expect([status, body.detail]).toEqual([400, expect.stringContaining(cause)]);
    });

    it('completes and browses', async () => {
      expect((await server.get('/api/v1/autocomplete?q=cu&type=dataset')).body.results).toMatchObject([
        { urn: ORDERS },
      ]);
      const browse = async (...path: string[]) =>
        (await server.get(`/api/v1/browse?${path.map((step) => `path=${encode(step)}`).join('&')}`)).body;
      const { groups } = await browse();
      expect(groups.map(({ name }) => name)).toEqual(['Kafka', 'Snowflake']);
      expect((await browse(groups[1].id, 'db', 'sales')).entities).toMatchObject([{ urn: ORDERS }]);
    });
  });

  describe("DataHub's routes", () => {
    it('searches and lists', async () => {
      const filter = { or: [{ and: [{ field: 'name', values: ['Users'], condition: 'EQUAL' }] }] };
      expect(
        (await action('search', { entity: 'dataset', input: '*', start: 0, count: 5, filter })).body.value,
      ).toMatchObject({
        entities: [{ entity: USERS }],
        from: 0,
        pageSize: 5,
        numEntities: 1,
      });
      expect((await action('listUrns', { entity: 'dataset', start: 1, count: 5 })).body.value).toEqual({
        entities: [ORDERS],
        start: 1,
        count: 1,
        total: 2,
      });
      expect((await action('search', { entity: 'nothing', input: '*' })).status).toBe(400);
    });

    it('lists relationships in both directions', async () => {
      const related = async (urn: string, rest: string) =>
        (await broker.get(`/relationships?urn=${encode(urn)}&${rest}`)).body;
      expect(await related(ORDERS, 'direction=OUTGOING&types=List(OwnedBy,TaggedWith)')).toEqual({
        start: 0,
        count: 1,
        total: 1,
        relationships: [{ type: 'OwnedBy', entity: 'urn:li:corpuser:rosa' }],
      });
      expect((await related('urn:li:corpuser:rosa', 'direction=INCOMING&types=OwnedBy')).relationships).toEqual([
        { type: 'OwnedBy', entity: ORDERS },
      ]);
    });

    it('deletes references through a broker, after a dry run that changes nothing', async () => {
      const tagged = Array.from({ length: 250 }, (_, at) => datasetUrn(`tagged_${at}`, 'hive'));
      await server.write(...tagged.map((urn) => tagsOf(urn, 'old', 'kept')));
      const remove = async (dryRun: boolean) =>
        (await action('deleteReferences', { urn: 'urn:li:tag:old', dryRun })).body.value;
      const preview = await remove(true);
      expect(preview.relatedAspects[0]).toEqual({
        relationship: 'TaggedWith',
        entity: tagged[0],
        aspect: 'globalTags',
      });
      expect([preview.total, (await remove(false)).total, (await remove(false)).total]).toEqual([250, 250, 0]);
      expect([(await search('filter=tags:old')).total, (await search('filter=tags:kept')).total]).toEqual([0, 250]);
    });

    it('deletes an aspect that is nothing without its reference, but never a key', async () => {
      const [container, flow] = ['urn:li:container:c', 'urn:li:dataFlow:(airflow,f,prod)'];
      const job = `urn:li:dataJob:(${flow},j)`;
      await server.write(mcp(job, 'container', { container }));
      expect((await action('deleteReferences', { urn: container })).body.value.total).toBe(1);
      expect((await action('deleteReferences', { urn: flow })).body.value.total).toBe(0);
      expect(Object.keys(await aspectsOf(job))).toEqual(expect.arrayContaining(['dataJobKey']));
      expect(await aspectsOf(job)).not.toHaveProperty('container');
    });
  });

  describe('inputs that broke other catalogs', () => {
    it('revives a soft-deleted dataset by its status and not by usage, with its tags', async () => {
      const urn = datasetUrn('dormant');
      await server.write(tagsOf(urn, 'sleepy'), mcp(urn, 'status', { removed: true }));
      await server.write(mcp(urn, 'datasetUsageStatistics', { timestampMillis: 1, totalSqlQueries: 3 }));
      expect([await found('q=dormant'), await found('q=dormant&includeDeleted')]).toEqual([[], [urn]]);
      await server.write(mcp(urn, 'status', { removed: false }));
      expect(await found('q=dormant&filter=tags:sleepy')).toEqual([urn]);
    });

    it('forgets a hard-deleted dataset, and its namesake inherits nothing', async () => {
      const urn = datasetUrn('phoenix', 'oracle');
      const downstream = async () =>
        (await server.get(`/api/v1/lineage/${encode(USERS)}?direction=downstream`)).body.edges;
      const facets = async () => JSON.stringify((await search('q=*&facetLimit=100')).facets);
      await server.write(
        tagsOf(urn, 'ashes'),
        upstreamOf(urn, USERS, 'id'),
        mcp(urn, 'datasetProfile', { timestampMillis: 1 }),
      );
      expect([await downstream(), await facets()]).toEqual([[expect.anything()], expect.stringContaining('ashes')]);

      await action('delete', { urn });
      expect([await found('q=phoenix&includeDeleted'), await downstream()]).toEqual([[], []]);
      expect(await facets()).not.toMatch(/ashes|oracle/);

      await server.write(mcp(urn, 'datasetProperties', { description: 'Again' }));
      expect([await found('q=phoenix'), await found('q=ashes'), await downstream()]).toEqual([[urn], [], []]);
      expect(await aspectsOf(urn)).not.toHaveProperty('globalTags');
      expect((await server.get(`/api/v1/entities/${encode(urn)}/timeseries/datasetProfile`)).body.points).toEqual([]);
    });

    it('keeps operations of one millisecond apart by message id, and doubles none when they are resent', async () => {
      const operation = { timestampMillis: 1000, lastUpdatedTimestamp: 1000, operationType: 'INSERT' };
      const operations = ['a', 'b', 'c'].map((messageId) => mcp(USERS, 'operation', { ...operation, messageId }));
      await server.write(...operations);
      const resent = await server.write(...operations);
      expect(resent.results.map(({ status }) => status)).toEqual(['unchanged', 'unchanged', 'unchanged']);
      const request = { urn: USERS, entity: 'dataset', aspect: 'operation', limit: 10 };
      const { values } = (await broker.post('/aspects?action=getTimeseriesAspectValues', request)).body.value;
      expect(values.map(({ aspect }) => JSON.parse(aspect.value).messageId).sort()).toEqual(['a', 'b', 'c']);
    });
  });
}
