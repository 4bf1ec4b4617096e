import { get } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { datasetUrn, runCli, startServer } from '../support/server.js';

const STAMP = { time: 0, actor: 'urn:li:corpuser:test' };
let server: Awaited<ReturnType<typeof startServer>>;
beforeAll(async () => void (server = await startServer()));
afterAll(() => server.stop());

/** An MCP in wire form. A value that is text is sent as it is. */
function wire(entityUrn: string, aspectName: string, value: unknown, rest: object = {}) {
  const aspect = { value: typeof value === 'string' ? value : JSON.stringify(value), contentType: 'application/json' };
  return { entityType: entityUrn.split(':')[2], entityUrn, changeType: 'UPSERT', aspectName, aspect, ...rest };
}

const described = (urn: string, description = 'text', rest = {}) =>
  wire(urn, 'datasetProperties', { description }, rest);
const patch = (urn: string, aspectName: string, op: object) => wire(urn, aspectName, [op], { changeType: 'PATCH' });
const single = (proposal: object, async = 'false') =>
  server.post('/aspects?action=ingestProposal', { proposal, async });
const batch = (proposals: object[], async = 'false') =>
  server.post('/aspects?action=ingestProposalBatch', { proposals, async });
const path = (urn: string) => encodeURIComponent(urn).replace(/[()]/g, (c) => (c === '(' ? '%28' : '%29'));
const hundred = (prefix: string) => Array.from({ length: 100 }, (_, at) => datasetUrn(`${prefix}${at}`));

async function read(urn: string, aspectName: string, version = 0) {
  const { body } = await server.get(`/aspects/${path(urn)}?aspect=${aspectName}&version=${version}`);
  return body.aspect && (Object.values(body.aspect)[0] as Record<string, unknown>);
}

async function countStored(urns: string[], aspectName: string): Promise<number> {
  const { body } = await server.get(`/entitiesV2?ids=List(${urns.map(path).join()})&aspects=List(${aspectName})`);
  return urns.filter((urn) => body.results[urn].aspects[aspectName]).length;
}

describe('inputs that broke other catalogs', () => {
  it('stores and finds a URN of 1,500 bytes, and names the limit for one of 3,000', async () => {
    const urn = datasetUrn(`lengthy.${'x'.repeat(1440)}`);
    expect((await single(described(urn))).status).toBe(200);
    expect((await server.get('/api/v1/search?q=lengthy')).body.results).toMatchObject([{ urn }]);
    const refused = await single(described(datasetUrn('x'.repeat(3000))));
    expect([refused.status, refused.body.message]).toEqual([422, expect.stringMatching(/2,?048/)]);
  });

  it('names the field of a chart input with a raw comma, and takes it encoded', async () => {
    const info = { title: 't', description: 'd', lastModified: { created: STAMP, lastModified: STAMP } };
    const chart = (name: string) =>
      wire('urn:li:chart:(looker,c)', 'chartInfo', { ...info, inputs: [{ string: datasetUrn(name) }] });
    const refused = await single(chart('a,b'));
    expect([refused.status, refused.body.message]).toEqual([422, expect.stringContaining('inputs[0]')]);
    expect((await single(chart('a%2Cb'))).status).toBe(200);
  });

  it.each(['a%28b', 'a%2528b', 'a+b', 'a b', 'a/b', 'a%2Fb', 'a?b#c;d&e'])(
    'decodes %s exactly once on every route',
    async (name) => {
      const urn = datasetUrn(name);
      await single(described(urn, name));
      const replies = await Promise.all([
        server.get(`/entitiesV2/${path(urn)}`),
        server.get(`/entitiesV2?ids=List(${path(urn)})`).then(({ body }) => ({ body: body.results[urn] })),
        server.get(`/api/v1/entities/${path(urn)}`),
      ]);
      for (const { body } of replies)
        expect(body).toMatchObject({ urn, aspects: { datasetProperties: { value: { description: name } } } });
      expect(await read(urn, 'datasetProperties')).toMatchObject({ description: name });
    },
  );

  it.each([
    ['raw', '{"description":"订单"}'],
    ['escaped', '{"description":"\\u8ba2\\u5355"}'],
  ])('keeps Chinese text that came %s, on read and in the log', async (form, value) => {
    const urn = datasetUrn(form);
    await batch([wire(urn, 'datasetProperties', value)]);
    expect(await read(urn, 'datasetProperties')).toMatchObject({ description: '订单' });
    const { body } = await server.get(`/api/v1/entities/${path(urn)}/history?aspect=datasetProperties`);
    expect(body.changes).toMatchObject([{ value: { description: '订单' } }]);
  });

  it('stores a batch of 100 in which a column description holds NUL', async () => {
    const urns = hundred('nul');
    const columns = (description: string) => ({ editableSchemaFieldInfo: [{ fieldPath: 'id', description }] });
    await batch(urns.map((urn, at) => wire(urn, 'editableSchemaMetadata', columns(at === 50 ? 'a\0b' : 'ab'))));
    expect(await countStored(urns, 'editableSchemaMetadata')).toBe(100);
    expect(await read(urns[50], 'editableSchemaMetadata')).toMatchObject(columns('a\0b'));
  });

  it('restores the start when column lineage with / and ~ is added and removed', async () => {
    const [urn, upstream] = [datasetUrn('down'), datasetUrn('up')];
    const column = (dataset: string) => `urn:li:schemaField:(${dataset},a/b~c)`;
    const pointer = (text: string) => text.replaceAll('~', '~0').replaceAll('/', '~1');
    const edge = `/fineGrainedLineages/NONE/${pointer(column(urn))}/NONE/${pointer(column(upstream))}`;
    const start = { upstreams: [{ dataset: upstream, type: 'COPY', auditStamp: STAMP }], fineGrainedLineages: [] };
    await single(wire(urn, 'upstreamLineage', start));
    await single(patch(urn, 'upstreamLineage', { op: 'add', path: edge, value: { confidenceScore: 1 } }));
    expect((await read(urn, 'upstreamLineage')).fineGrainedLineages).toMatchObject([{ upstreams: [column(upstream)] }]);
    await single(patch(urn, 'upstreamLineage', { op: 'remove', path: edge }));
    expect(await read(urn, 'upstreamLineage')).toEqual(start);
  });

  it('keeps all five when one batch patches tags onto five columns', async () => {
    const [urn, tag, columns] = [datasetUrn('tagged'), 'urn:li:tag:pii', [...'abcde']];
    const add = (column: string) => ({
      op: 'add',
      path: `/editableSchemaFieldInfo/${column}/globalTags/tags/${tag}`,
      value: { tag },
    });
    await batch(columns.map((column) => patch(urn, 'editableSchemaMetadata', add(column))));
    expect((await read(urn, 'editableSchemaMetadata')).editableSchemaFieldInfo).toMatchObject(
      columns.map((fieldPath) => ({ fieldPath, globalTags: { tags: [{ tag }] } })),
    );
  });

  it.each([
    ['single', single],
    ['batch', (proposal: object) => batch([proposal])],
  ])('lets one of two writers with the same If-Version-Match win on the %s route', async (route, send) => {
    const urn = datasetUrn(`race_${route}`);
    await send(described(urn));
    const replies = await Promise.all(
      ['a', 'b'].map((text) => send(described(urn, text, { headers: { 'If-Version-Match': '1' } }))),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 422]);
    expect((await read(urn, 'datasetProperties')).description).toBe(replies[0].status === 200 ? 'a' : 'b');
  });

  it.each([
    ['false', 0, 'Nothing was applied'],
    ['true', 99, 'The rest were applied'],
  ])('with async=%s stores %i of 99 good proposals, and names the bad one', async (async, stored, ending) => {
    const urns = hundred(`mixed_${async}_`);
    const { status, body } = await batch(
      urns.map((urn, at) => wire(urn, 'status', { removed: at === 17 ? 'no' : false })),
      async,
    );
    expect(status).toBe(422);
    for (const part of ['proposal 17', urns[17], 'removed', ending]) expect(body.message).toContain(part);
    expect(await countStored(urns, 'status')).toBe(stored);
  });
});

describe('writes', () => {
  it('turns the emitter’s literal escapes in a URN back into characters, on the single route only', async () => {
    await single(described(datasetUrn('caf\\u00e9\\u1f680'), 'single'));
    await batch([described(datasetUrn('caf\\u00e9\\u1f680'), 'batch')]);
    expect(await read(datasetUrn('café🚀'), 'datasetProperties')).toMatchObject({ description: 'single' });
  });

  it('takes what `datahub put` sends: a slash before the query, and system metadata as text', async () => {
    const urn = datasetUrn('put');
    await server.post('//aspects/?action=ingestProposal', {
      proposal: described(urn, 'x', { systemMetadata: '{"runId":"r1"}' }),
    });
    expect((await server.get(`/entitiesV2/${path(urn)}`)).body.aspects.datasetProperties).toMatchObject({
      name: 'datasetProperties',
      type: 'VERSIONED',
      version: 0,
      systemMetadata: { runId: 'r1', version: '1' },
    });
  });

  it('takes a snapshot', async () => {
    const snapshot = { urn: 'urn:li:tag:old', aspects: [{ 'com.linkedin.tag.TagProperties': { name: 'Old' } }] };
    await server.post('/entities?action=ingest', {
      entity: { value: { 'com.linkedin.metadata.snapshot.TagSnapshot': snapshot } },
    });
    const { body } = await server.get('/aspects/urn:li:tag:old?aspect=tagProperties&version=0');
    expect(body).toEqual({ version: 0, aspect: snapshot.aspects[0] });
  });

  it('answers 200 to an async conflict, and stores the rejection', async () => {
    const urn = datasetUrn('conflict');
    await single(described(urn));
    expect((await single(described(urn, 'again', { changeType: 'CREATE' }), 'true')).status).toBe(200);
    expect((await server.get('/api/v1/rejections')).text).toContain(urn);
  });

  it.each([{}, { proposals: 'none' }, { proposals: [], async: 'maybe' }, '{'])(
    'answers 400 to the body %j',
    async (body) => {
      const reply = await server.post('/aspects?action=ingestProposalBatch', body);
      expect(reply.body).toMatchObject({ status: 400, message: expect.any(String) });
    },
  );
});

describe('reads', () => {
  it('gives earlier versions by number and counting back', async () => {
    const urn = datasetUrn('versions');
    await batch(['one', 'two', 'three'].map((text) => described(urn, text)));
    const values = await Promise.all([0, 1, -1, 9].map((version) => read(urn, 'datasetProperties', version)));
    expect(values.map((value) => value?.description)).toEqual(['three', 'one', 'two', undefined]);
  });

  it('says "absent" as the client expects: 404 for an aspect, only the key for an entity', async () => {
    const urn = datasetUrn('absent');
    expect((await server.get(`/aspects/${path(urn)}?aspect=datasetKey&version=0`)).status).toBe(404);
    expect((await server.get('/aspects/urn%3Ali%3Aunheard%3Ax?aspect=unheardKey&version=0')).status).toBe(404);
    expect(Object.keys((await server.get(`/entitiesV2/${path(urn)}`)).body.aspects)).toEqual(['datasetKey']);
  });

  it('gives points newest first, within bounds, filter and limit, and deletes them by range', async () => {
    const urn = datasetUrn('profiled');
    await batch(
      [1, 2, 3, 4].map((time) => wire(urn, 'datasetProfile', { timestampMillis: time, messageId: `m${time % 2}` })),
    );
    const times = async (query: object) => {
      const request = { urn, entity: 'dataset', aspect: 'datasetProfile', ...query };
      const { body } = await server.post('/aspects?action=getTimeseriesAspectValues', request);
      return body.value.values.map(({ aspect }) => JSON.parse(aspect.value).timestampMillis);
    };
    expect(await times({ startTimeMillis: 2, endTimeMillis: 3 })).toEqual([3, 2]);
    expect(await times({ latestValue: true })).toEqual([4]);
    expect(await times({ limit: 1, filter: { or: [{ and: [{ field: 'messageId', values: ['m1'] }] }] } })).toEqual([3]);
    expect(await times({ limit: 2, sort: { field: 'timestampMillis', order: 'ASCENDING' } })).toEqual([1, 2]);

    const some = await server.post('/entities?action=delete', { urn, aspectName: 'datasetProfile', endTimeMillis: 1 });
    expect([some.body.value, await times({})]).toEqual([{ urn, timeseriesRows: 1 }, [4, 3, 2]]);
    const all = await server.post('/entities?action=delete', { urn });
    expect([all.body.value.timeseriesRows, await times({}), await read(urn, 'datasetKey')]).toEqual([3, [], undefined]);
  });
});

describe('a server without --auth', () => {
  const statusWith = (headers: Record<string, string>) =>
    new Promise((resolve) => get(`${server.url}/config`, { headers }, (reply) => resolve(reply.resume().statusCode)));

  it.each([
    ['host', 'localhost:PORT', 200],
    ['host', '[::1]:PORT', 200],
    ['host', 'rebound.example:PORT', 403],
    ['host', '127.0.0.1.example', 403],
    ['origin', 'http://localhost:PORT', 200],
    ['origin', 'http://localhost:1', 403],
    ['origin', 'https://other.example', 403],
    ['origin', 'null', 403],
  ])('answers the %s %s with %i', async (name, value, status) => {
    expect(await statusWith({ [name]: value.replace('PORT', new URL(server.url).port) })).toBe(status);
  });
});

describe('an aspect as bytes', () => {
  const asBytes = (text: string) => Buffer.from(text).toString('latin1');

  it.each([
    ['the bytes of UTF-8', asBytes('café 订单 🚀'), 'café 订单 🚀'],
    ['the bytes of text that looks like bytes', asBytes('cafÃ©'), 'cafÃ©'],
    ['text that is no UTF-8', 'café', 'café'],
    ['text with a character above U+00FF', 'cafÃ© €', 'cafÃ© €'],
    ['escapes', 'caf\\u00c3\\u00a9', 'cafÃ©'],
  ])('reads %s', async (name, sent, stored) => {
    const [written, patched] = ['written', 'patched'].map((how) => datasetUrn(`${how} ${name}`));
    await single(wire(written, 'datasetProperties', `{"description": "${sent}"}`));
    const operations = `[{"op": "add", "path": "/description", "value": "${sent}"}]`;
    await batch([wire(patched, 'datasetProperties', operations, { changeType: 'PATCH' })]);
    for (const urn of [written, patched]) expect((await read(urn, 'datasetProperties')).description).toBe(stored);
  });

  it('reads the key aspect the same way', async () => {
    const entityKeyAspect = { value: asBytes('{"name": "crème"}'), contentType: 'application/json' };
    await single({ ...wire('urn:li:tag:x', 'status', { removed: false }), entityUrn: undefined, entityKeyAspect });
    expect(await read('urn:li:tag:crème', 'status')).toEqual({ removed: false });
  });

  it('is read from a file too, while the native API takes text', async () => {
    const [filed, native] = [datasetUrn('bytes.filed'), datasetUrn('bytes.native')];
    const input = JSON.stringify([described(filed, asBytes('café'))]);
    expect(await runCli(['ingest', '-', '--server', server.url], { input })).toMatchObject({ code: 0 });
    await server.write(described(native, 'cafÃ©'));
    expect((await read(filed, 'datasetProperties')).description).toBe('café');
    expect((await read(native, 'datasetProperties')).description).toBe('cafÃ©');
  });
});

describe('getCount', () => {
  const count = (aspect: string, urnLike?: string) => server.post('/aspects?action=getCount', { aspect, urnLike });

  it('counts the entities that have an aspect now', async () => {
    const urns = ['a_1', 'ab1', 'gone'].map((name) => datasetUrn(`tally.${name}`));
    await batch([...urns.map((urn) => described(urn)), described(urns[0], 'again')]);
    await batch([1, 2].map((timestampMillis) => wire(urns[0], 'datasetProfile', { timestampMillis })));
    await server.post('/entities?action=delete', { urn: urns[2] });
    const replies = await Promise.all([
      count('datasetProperties', '%tally.%'),
      count('datasetProperties', '%tally.a_1%'),
      count('datasetProperties', '%tally.a\\_1%'),
      count('datasetProfile', '%tally.%'),
      count('datasetProperties', 'tally'),
      count('datasetProperties', '\0'),
      count('unheard\0of'),
    ]);
    expect(replies.map(({ body }) => body.value)).toEqual([2, 2, 1, 1, 0, 0, 0]);
  });

  it.each(['a\\', '%'.repeat(2049)])('refuses a pattern that is broken or too long', async (pattern) => {
    expect(await count('status', pattern)).toMatchObject({ status: 400, text: expect.stringContaining('urnLike') });
  });
});

it("takes a model card, a post, test results and a form's filter", async () => {
  const model = 'urn:li:mlModel:(urn:li:dataPlatform:mlflow,churn,PROD)';
  const post = {
    type: 'HOME_PAGE_ANNOUNCEMENT',
    content: { title: 'Hello', type: 'TEXT' },
    created: 1,
    lastModified: 1,
  };
  const reply = await batch([
    wire(model, 'intendedUse', { primaryUsers: ['HOBBY'] }),
    wire(model, 'mlModelFactorPrompts', { relevantFactors: [{ groups: ['new customers'] }] }),
    wire(model, 'mlModelMetrics', { performanceMeasures: ['recall'] }),
    wire(model, 'mlModelEvaluationData', { evaluationData: [{ dataset: datasetUrn('holdout') }] }),
    wire(model, 'mlModelQuantitativeAnalyses', { unitaryResults: { string: 'even' }, intersectionalResults: 'bare' }),
    wire(model, 'mlModelEthicalConsiderations', { data: ['personal'] }),
    wire(model, 'mlModelCaveatsAndRecommendations', { caveats: { needsFurtherTesting: true } }),
    wire(model, 'sourceCode', { sourceCode: [{ type: 'ML_MODEL_SOURCE_CODE', sourceCodeUrl: 'https://example.com' }] }),
    wire(model, 'cost', { costType: 'ORG_COST_TYPE', cost: { costCode: 'sales' } }),
    wire(model, 'testResults', { failing: [], passing: [{ test: 'urn:li:test:owned', type: 'SUCCESS' }] }),
    wire('urn:li:post:hello', 'postInfo', post),
    wire('urn:li:form:f', 'dynamicFormAssignment', { filter: { or: [{ and: [{ field: 'platform' }] }] } }),
  ]);
  expect(reply.body).toEqual({ value: 'success' });
  expect((await read(model, 'mlModelQuantitativeAnalyses')).intersectionalResults).toEqual({ string: 'bare' });
  expect(await read('urn:li:post:hello', 'postInfo')).toEqual(post);
});
