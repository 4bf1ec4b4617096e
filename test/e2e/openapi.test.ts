import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Validator } from '@seriousme/openapi-schema-validator';
import { traceparentOf } from '#protocols/datahub-wire';
import { documentedRequests } from '../support/openapi.js';
import { datasetUrn, mcp, ROOT, startServer } from '../support/server.js';

let server;
let request;
beforeAll(async () => {
  server = await startServer(['serve', '--models', 'examples/models']);
  request = await documentedRequests(server);
});
afterAll(() => server?.stop());

const [V2, V3] = ['/openapi/v2/entity', '/openapi/v3/entity'];
const encode = encodeURIComponent;
const at = (base, urn, rest = '') => `${base}/${urn.split(':')[2]}/${encode(urn)}${rest}`;
const named = (urn, name) => ({ urn, datasetProperties: { value: { name } } });
const statusOf = async (...args) => (await request(...args)).status;
const ok = async (...args) => {
  const reply = await request(...args);
  expect([reply.status, reply.text]).toEqual([200, expect.anything()]);
  return reply.body;
};

/** Follows `scrollId` to its end. */
async function scroll(method, url, body = undefined) {
  const rows = [];
  for (let id = ''; id !== undefined;) {
    const page = await ok(method, `${url}&scrollId=${encode(id)}`, body);
    rows.push(...(page.entities ?? page.results));
    id = page.scrollId;
  }
  return rows;
}

describe('the document', () => {
  it('is valid OpenAPI, with unique operation ids', async () => {
    const { body } = await server.get('/openapi/v3/api-docs');
    const ids = Object.values(body.paths).flatMap((path) => Object.values(path).map(({ operationId }) => operationId));
    expect(new Set(ids).size).toBe(ids.length);
    expect(await new Validator().validate(body)).toEqual({ valid: true });
  });

  it("has DataHub's names for built-in and custom parts alike", async () => {
    const { schemas, parameters } = (await server.get('/openapi/v3/api-docs')).body.components;
    for (const aspect of ['Status', 'MLModelProperties', 'StructuredPropertyDefinition', 'DataQuality'])
      expect(Object.keys(schemas)).toEqual(
        expect.arrayContaining([aspect, `${aspect}AspectRequest_v2`, `${aspect}AspectResponse_v2`]),
      );
    for (const entity of ['DataJob', 'Corpuser', 'MLModel', 'StructuredProperty', 'QualityRule']) {
      expect(schemas[`${entity}EntityRequest_v2`].required).toEqual(['urn']);
      expect(schemas[`Scroll${entity}EntityResponse_v2`].properties.entities.items.$ref).toMatch(
        `/${entity}EntityResponse_v2`,
      );
      expect(parameters[`${entity}Aspects_v2`].name).toBe('aspects');
    }
  });

  it('has exactly the routes of /api/v1 that the apps declare', async () => {
    const { stdout } = await promisify(execFile)(process.execPath, ['test/support/print-routes.js'], { cwd: ROOT });
    const { paths } = (await server.get('/openapi/v3/api-docs')).body;
    const documented = Object.keys(paths).flatMap((path) =>
      Object.keys(paths[path]).map((verb) => `${verb.toUpperCase()} ${path}`),
    );
    const native = (routes) =>
      routes
        .filter((route) => route.includes(' /api/v1/'))
        .map((route) => route.replace(/:\w+|\{\w+\}/g, '*'))
        .sort();
    expect(native(documented)).toContain('POST /api/v1/proposals');
    expect(native(documented)).toEqual(native(stdout.split('\n')));
  });

  it("describes OpenLineage's routes", async () => {
    const event = { eventTime: '2026-03-01T00:00:00Z', producer: 'test', job: { namespace: 'etl', name: 'load' } };
    for (const path of ['/api/v1/lineage', '/openapi/openlineage/api/v1/lineage'])
      expect([await statusOf('POST', path, event), await statusOf('POST', path, {})]).toEqual([200, 400]);
    const batch = [event, { ...event, job: { namespace: 'etl', name: ' ' } }];
    expect(await ok('POST', '/api/v1/lineage/batch', batch)).toMatchObject({ summary: { failed: 1 }, unchanged: [0] });
  });

  it('has a page whose files all come from this server', async () => {
    const page = await server.get('/openapi');
    expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
    const files = [...page.text.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)].map(([, file]) => file);
    expect(await Promise.all(files.map(async (file) => (await server.get(file)).status))).toEqual([200, 200, 200]);
  });
});

describe('v3 entities', () => {
  it('writes, reads, patches and deletes one with an awkward name', async () => {
    const urn = datasetUrn('a/b %28c%29+é');
    const batch = [named(urn, 'one'), { urn, status: { value: { removed: false } } }];
    expect(await ok('POST', `${V3}/dataset?async=false`, batch)).toEqual([{ ...batch[0], ...batch[1] }]);
    const patch = [{ op: 'add', path: '/name', value: 'two' }];
    expect(await statusOf('PATCH', `${V3}/dataset`, [{ urn, datasetProperties: { value: { patch } } }])).toBe(202);

    expect(await ok('GET', at(V3, urn, '?aspects=datasetProperties&systemMetadata=true'))).toMatchObject({
      urn,
      datasetProperties: { value: { name: 'two' }, systemMetadata: { version: '2' } },
    });
    expect(await ok('GET', at(V3, urn, '/datasetproperties?version=1'))).toEqual({ value: { name: 'one' } });
    const pinned = [
      { urn, datasetProperties: { headers: { 'If-Version-Match': '1' } } },
      { urn: datasetUrn('absent') },
    ];
    expect(await ok('POST', `${V3}/dataset/batchGet`, pinned)).toEqual([named(urn, 'one')]);

    expect((await server.request('PATCH', at(V3, urn, '/datasetProperties'), patch)).body).toEqual(named(urn, 'two'));

    expect(await statusOf('DELETE', at(V3, urn, '?aspects='))).toBe(400);
    await ok('DELETE', at(V3, urn, '/status'));
    expect([await statusOf('HEAD', at(V3, urn, '/status')), await statusOf('HEAD', at(V3, urn))]).toEqual([404, 204]);
    await ok('DELETE', at(V3, urn, '?clear=true'));
    expect(Object.keys(await ok('GET', at(V3, urn)))).toEqual(['urn', 'datasetKey']);
    await ok('DELETE', at(V3, urn));
    expect(await statusOf('GET', at(V3, urn))).toBe(404);
  });

  it('only creates a single aspect unless told otherwise, and obeys conditions', async () => {
    const path = at(V3, datasetUrn('created'), '/status');
    const [live, removed] = [{ value: { removed: false } }, { value: { removed: true } }];
    await ok('POST', path, live);
    expect(await statusOf('POST', path, removed)).toBe(400);
    expect(
      await statusOf('POST', `${path}?createIfNotExists=false`, { ...removed, headers: { 'If-Version-Match': '7' } }),
    ).toBe(412);
    await ok('POST', `${path}?createIfNotExists=false`, removed);
    expect([await statusOf('HEAD', path), await statusOf('HEAD', `${path}?includeSoftDelete=true`)]).toEqual([
      404, 204,
    ]);
  });

  it('stores none of a bad synchronous batch and the rest of an asynchronous one, naming the culprit', async () => {
    const batch = [named(datasetUrn('good'), 'good'), named(datasetUrn('bad'), 7)];
    for (const [async, status] of [
      [false, 404],
      [true, 200],
    ]) {
      const reply = await request('POST', `${V3}/dataset?async=${async}`, batch);
      expect([reply.status, reply.body.message]).toEqual([
        400,
        expect.stringMatching(/proposal 1 .*datasetProperties\.name/),
      ]);
      expect(await statusOf('GET', at(V3, datasetUrn('good')))).toBe(status);
    }
  });

  it('writes and reads several types at once', async () => {
    const sent = {
      tag: [{ urn: 'urn:li:tag:g', tagProperties: { value: { name: 'g' } } }],
      dataset: [named(datasetUrn('g'), 'g')],
    };
    expect(await ok('POST', `${V3}/generic?async=false`, sent)).toEqual(sent);
    expect(await ok('POST', `${V3}/generic/batchGet`, { tag: [{ urn: 'urn:li:tag:g', tagProperties: {} }] })).toEqual({
      tag: sent.tag,
    });
  });

  it("deletes the entity that DataHub's emitter names without encoding it, and no other", async () => {
    const [escaped, plain] = ['urn:li:tag:x%2Cy/z', 'urn:li:tag:x,y/z'];
    const spaced = datasetUrn('s3/a b%2Cc');
    await server.write(...[escaped, plain, spaced].map((urn) => mcp(urn, 'status', { removed: false })));
    for (const urn of [escaped, escaped, spaced])
      expect((await server.request('DELETE', `${V3}/${urn.split(':')[2]}/${urn}`, [])).status).toBe(200);
    const left = await Promise.all([escaped, plain, spaced].map((urn) => statusOf('HEAD', at(V3, urn))));
    expect(left).toEqual([404, 204, 404]);
  });

  it.each([
    ['GET', `${V3}/datset`, undefined, 'Did you mean "dataset"?'],
    ['GET', `${V3}/chart/${encode(datasetUrn('a'))}`, undefined, 'the path is for chart'],
    ['GET', `${V3}/tag/nonsense`, undefined, 'not a URN'],
    ['GET', `${V3}/tag?scrollId=nonsense`, undefined, 'cursor'],
    ['GET', `${V3}/tag?count=-1`, undefined, 'count'],
    ['POST', `${V3}/tag`, { urn: 'urn:li:tag:a' }, 'expected array'],
    ['POST', `${V3}/tag`, [{ urn: 'urn:li:tag:a', status: { removed: true } }], 'status: expected {"value"'],
    ['POST', `${V3}/tag`, [{ urn: 'urn:li:tag:a', stats: { value: {} } }], 'Did you mean "status"?'],
    ['POST', `${V3}/generic`, '{"__proto__": []}', 'unknown entity type'],
    ['POST', `${V3}/tag/batchGet`, [7], '[0]'],
    ['DELETE', `${V3}/tag/urn%3Ali%3Atag%3Ag?aspect=status`, undefined, '"aspect"'],
    ['DELETE', `${V3}/tag/urn%3Ali%3Atag%3Ag/stats`, undefined, 'Did you mean "status"?'],
  ])('answers %s %s with a 400 that names the cause', async (method, url, body, cause) => {
    const reply = await server.request(method, url, body);
    expect([reply.status, reply.body.message]).toEqual([400, expect.stringContaining(cause)]);
  });
});

describe('v2 entities', () => {
  const urn = datasetUrn('flat');

  it('takes and gives the flat shapes, after mutators', async () => {
    const sent = { urn, dataQuality: { value: { score: 70, failingSample: 'a@example.com' } } };
    const value = { score: 70, grade: 'FAIR', failingSample: '<e-mail>' };
    expect(await ok('POST', `${V2}/dataset`, [sent])).toEqual([{ urn, dataQuality: { value } }]);
    expect(await ok('GET', at(V2, urn, '?aspects=dataQuality'))).toEqual({ urn, dataQuality: { value } });
    expect(await ok('POST', at(V2, urn, '/status'), { value: { removed: false } })).toEqual({
      value: { removed: false },
    });
    expect((await server.post(at(V2, urn, '/subtypes'), { typeNames: ['View'] })).body).toEqual({
      value: { typeNames: ['View'] },
    });
    expect(await ok('GET', `${V2}/dataset?query=flat&aspects=status`)).toEqual({
      entities: [{ urn, status: { value: { removed: false } } }],
    });
  });

  it("nests aspects on the two routes where DataHub's client expects that", async () => {
    expect(await ok('POST', `${V2}/batch/tag`, { urns: ['urn:li:tag:none'], aspectNames: ['status'] })).toEqual({
      entities: [{ urn: 'urn:li:tag:none', aspects: { tagKey: { value: { name: 'none' } } } }],
    });
    const run = 'urn:li:dataHubExecutionRequest:r';
    await ok('POST', `${V2}/dataHubExecutionRequest`, [{ urn: run }]);
    expect((await ok('GET', `${V2}/dataHubExecutionRequest`)).results).toEqual([
      { urn: run, aspects: { dataHubExecutionRequestKey: { value: { id: 'r' } } } },
    ]);
  });
});

describe('scrolls', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => datasetUrn(name, 'hive'));
  const rule = 'urn:li:qualityRule:r';
  const onHive = { and: [{ criteria: [{ field: 'platform', values: ['urn:li:dataPlatform:hive'] }] }] };
  const ends = (rows) => rows.map(({ source, destination }) => [source.urn, destination.urn]).sort();
  beforeAll(() =>
    server.write(
      mcp(a, 'datasetProfile', { timestampMillis: 10, rowCount: 1 }),
      mcp(b, 'datasetProfile', { timestampMillis: 20, rowCount: 2 }),
      mcp(b, 'upstreamLineage', { upstreams: [{ dataset: a, type: 'COPY' }] }),
      mcp(c, 'upstreamLineage', { upstreams: [{ dataset: b, type: 'COPY' }] }),
      mcp(rule, 'qualityRuleInfo', { name: 'r', condition: 'true', dimension: 'VALIDITY', datasets: [b] }),
    ),
  );

  it('pages through entities in order, whole or in slices', async () => {
    const urns = async (query) =>
      (await scroll('POST', `${V3}/scroll?count=2&${query}`, { entities: ['dataset'], filter: onHive })).map(
        ({ urn }) => urn,
      );
    expect(await urns('sortOrder=DESCENDING')).toEqual([c, b, a]);
    expect([...(await urns('sliceMax=2&sliceId=0')), ...(await urns('sliceMax=2&sliceId=1'))].sort()).toEqual([
      a,
      b,
      c,
    ]);
    expect(await ok('GET', `${V3}/qualityrule`)).toMatchObject({
      totalCount: 1,
      entities: [{ urn: rule, qualityRuleKey: { value: { id: 'r' } } }],
    });
  });

  it('pages through relationships by name, by entity and by filter', async () => {
    expect(ends(await scroll('GET', '/openapi/v2/relationship/DownstreamOf?count=1'))).toEqual([
      [b, a],
      [c, b],
    ]);
    expect(
      ends(
        await scroll(
          'GET',
          `/openapi/v3/relationship/dataset/${encode(b)}?direction=INCOMING&relationshipType[]=Checks`,
        ),
      ),
    ).toEqual([[rule, b]]);
    const destinationFilter = { and: [{ criteria: [{ field: 'urn', values: [b] }] }] };
    expect(
      ends(
        await scroll('POST', '/openapi/v3/relationship/scroll?count=1', { sourceFilter: onHive, destinationFilter }),
      ),
    ).toEqual([[c, b]]);
    expect(await ok('GET', `/openapi/relationships/v1/?urn=${encode(b)}&direction=INCOMING&start=1`)).toEqual({
      start: 1,
      count: 1,
      total: 2,
      entities: [{ urn: rule, relationshipType: 'Checks' }],
    });
  });

  it('pages through the lineage at an entity', async () => {
    const around = async (query) =>
      (await scroll('POST', `/openapi/v3/lineage/scroll?count=1&${query}`, { urns: [b] }))
        .map(({ upstream, downstream }) => [upstream, downstream])
        .sort();
    expect(await around('')).toEqual([
      [a, b],
      [b, c],
      [b, rule],
    ]);
    expect(await around('direction=UPSTREAM')).toEqual([[a, b]]);
  });

  it('pages through points, newest first', async () => {
    const path = '/openapi/v2/timeseries/dataset/datasetProfile?count=1';
    expect((await scroll('GET', path)).map(({ urn, event }) => [urn, event.rowCount])).toEqual([
      [b, 2],
      [a, 1],
    ]);
    expect(await scroll('GET', `${path}&endTimeMillis=10`)).toMatchObject([{ urn: a, timestampMillis: 10 }]);
    expect((await ok('GET', at(V3, b, '/datasetprofile'))).value.rowCount).toBe(2);
  });
});

it('describes the real replies of /api/v1', async () => {
  const urn = datasetUrn('native');
  const systemMetadata = { runId: 'nightly' };
  const write = [
    mcp(urn, 'upstreamLineage', { upstreams: [{ dataset: datasetUrn('source'), type: 'COPY' }] }, { systemMetadata }),
    mcp(urn, 'datasetProfile', { timestampMillis: 1 }, { systemMetadata }),
  ];
  await ok('POST', '/api/v1/proposals?dryRun', write);
  await ok('POST', '/api/v1/proposals', write);
  expect(await statusOf('POST', '/api/v1/proposals', [mcp(urn, 'status', { removed: 7 })])).toBe(422);
  expect(await statusOf('GET', `/api/v1/entities/${encode(datasetUrn('absent'))}`)).toBe(404);
  await request('POST', `${V3}/dataset`, [{ urn, dataQuality: { value: { score: 101 } } }]);
  expect((await ok('GET', '/api/v1/rejections')).rejections[0].reason).toMatch('out of range');

  const ofEntity = ['', '/history', '/aspects/upstreamLineage', '/timeseries/datasetProfile'].map(
    (rest) => `entities/${encode(urn)}${rest}`,
  );
  const ofLineage = ['?direction=upstream', '/columns'].map((rest) => `lineage/${encode(urn)}${rest}`);
  const others = [
    'changes',
    'search?q=native',
    'autocomplete?q=nat',
    'browse',
    'runs',
    'runs/nightly',
    'whoami',
    `impact/${encode(urn)}?direction=upstream&displayNames`,
    'replica',
    'export?current',
  ];
  for (const path of [...ofEntity, ...ofLineage, ...others]) await ok('GET', `/api/v1/${path}`);
  for (const path of ['verify/log', 'verify/replica', 'runs/nightly/rollback']) await ok('POST', `/api/v1/${path}`);
  await ok('POST', '/api/v1/purge', { urn });
  await ok('POST', '/api/v1/trim', { before: '2' });
});

describe('v1 writes', () => {
  const V1 = '/openapi/entities/v1/';
  const upsert = (entityUrn, aspect) => ({ entityType: entityUrn.split(':')[2], entityUrn, aspect });
  const stored = async (urn, aspect) => (await ok('GET', at(V3, urn, `/${aspect}`))).value;

  it('take aspects and unions that are named by __type, or bare', async () => {
    const [urn, chart, model] = [
      datasetUrn('v1'),
      'urn:li:chart:(looker,v1)',
      'urn:li:mlModel:(urn:li:dataPlatform:x,v1,PROD)',
    ];
    const schema = { schemaName: 's', platform: 'urn:li:dataPlatform:postgres', version: 0, hash: '' };
    const field = { fieldPath: 'id', nativeDataType: 'text' };
    const reply = await request('POST', V1, [
      upsert(urn, { __type: 'DatasetProperties', name: 'cafÃ©', customProperties: { __type: 'kept' } }),
      upsert(urn, {
        __type: 'SchemaMetadata',
        ...schema,
        platformSchema: { __type: 'MySqlDDL', tableSchema: 'ddl' },
        fields: [{ ...field, type: { type: { __type: 'StringType' } } }],
      }),
      upsert(chart, { __type: 'ChartInfo', title: 't', description: '', lastModified: {}, inputs: [urn] }),
      upsert(model, { __type: 'MLModelProperties', hyperParameters: { depth: 3, rate: 0.5, loss: 'l2' } }),
      upsert(model, { __type: 'Metrics', performanceMeasures: ['recall'] }),
      upsert(model, {
        __type: 'Cost',
        costType: 'ORG_COST_TYPE',
        cost: { costCode: 'c', fieldDiscriminator: 'costCode' },
      }),
      {
        entityType: 'tag',
        entityKeyAspect: { __type: 'TagKey', name: 'v1' },
        aspect: { __type: 'Status', removed: false },
      },
    ]);
    expect([reply.status, reply.body]).toEqual([201, [urn, chart, model, 'urn:li:tag:v1']]);
    expect(await stored(urn, 'datasetProperties')).toEqual({ name: 'cafÃ©', customProperties: { __type: 'kept' } });
    expect(await stored(urn, 'schemaMetadata')).toEqual({
      ...schema,
      platformSchema: { 'com.linkedin.schema.MySqlDDL': { tableSchema: 'ddl' } },
      fields: [{ ...field, type: { type: { 'com.linkedin.schema.StringType': {} } } }],
    });
    expect((await stored(chart, 'chartInfo')).inputs).toEqual([{ string: urn }]);
    expect(await stored(model, 'mlModelProperties')).toMatchObject({
      hyperParameters: { depth: { int: 3 }, rate: { double: 0.5 }, loss: { string: 'l2' } },
    });
    expect((await stored(model, 'cost')).cost).toEqual({ costCode: 'c' });
  });

  it('are all or nothing unless asynchronous, and can be made to create only', async () => {
    const urn = datasetUrn('v1.once');
    const good = upsert(urn, { __type: 'Status', removed: false });
    expect(await request('POST', V1, [good, upsert(urn, { __type: 'Statos' })])).toMatchObject({
      status: 422,
      body: { message: expect.stringMatching(/proposal 1.*Did you mean "Status"/) },
    });
    expect(await statusOf('GET', at(V3, urn))).toBe(404);
    expect(await ok('POST', `${V1}?async=true`, [good])).toEqual([]);
    const other = upsert(urn, { __type: 'DatasetProperties' });
    expect(await statusOf('POST', `${V1}?createEntityIfNotExists=true`, [other])).toBe(422);
    expect(await statusOf('POST', `${V1}?createIfNotExists=true`, [other])).toBe(201);
    expect(await statusOf('POST', `${V1}?createIfNotExists=true`, [other])).toBe(422);
  });

  it.each([[{}], [[null]], [[{ entityType: 'tag', aspect: {} }]]])('refuse the body %j', async (body) => {
    expect(await statusOf('POST', V1, body)).toBe(400);
  });
});

describe('the trace of a write', () => {
  const TRACE = '/openapi/v1/trace/write';
  const write = async (urn, version) => {
    const status = { value: { removed: false }, headers: { 'If-Version-Match': version } };
    const reply = await request('POST', `${V3}/dataset?async=true`, [{ ...named(urn, 'traced'), status }]);
    expect(reply.status).toBe(202);
    return reply.headers.get('traceparent');
  };

  it('tells of its own rejections, and not of those of writes beside it', async () => {
    const urns = [0, 1, 2, 3, 4, 5].map((at) => datasetUrn(`traced${at}`));
    const traces = await Promise.all(urns.map((urn, at) => write(urn, at % 3 === 0 ? '-1' : '7')));
    const asked = Object.fromEntries(urns.map((urn) => [urn, ['status', 'datasetProperties']]));
    const primaryStorage = { writeStatus: 'ERROR', writeMessage: expect.stringMatching(/^precondition: /) };
    const failed = { status: expect.objectContaining({ success: false, primaryStorage }) };
    for (const [at, trace] of traces.entries())
      expect(await ok('POST', `${TRACE}/${trace}`, asked)).toEqual(at % 3 === 0 ? {} : { [urns[at]]: failed });

    const id = (await write(urns[1], '-1')).split('-')[1];
    expect(await ok('POST', `${TRACE}/${id}?onlyIncludeErrors=false`, { [urns[1]]: ['status'] })).toMatchObject({
      [urns[1]]: { status: { success: true, searchStorage: { writeStatus: 'ACTIVE_STATE' } } },
    });
  });

  it('names its limit', async () => {
    const asked = { [datasetUrn('traced0')]: Array(10_001).fill('status') };
    const reply = await request('POST', `${TRACE}/${traceparentOf({})}`, asked);
    expect([reply.status, reply.body.message]).toEqual([413, expect.stringContaining('10000')]);
  });

  it('is no success if it is unknown, or its rejections are gone', async () => {
    const asked = { [datasetUrn('traced0')]: ['status'] };
    const gone = traceparentOf({ storedRejections: { first: 1e9, count: 1 } });
    const statuses = ['0'.repeat(32), 'x', gone].map((id) => statusOf('POST', `${TRACE}/${id}`, asked));
    expect(await Promise.all(statuses)).toEqual([404, 404, 410]);
  });
});
