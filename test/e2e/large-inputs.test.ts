import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { copyBlankDatabase } from '../support/blank-database.js';
import { allToAll, schemaOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

const [orders, report] = ['orders', 'report'].map((name) => datasetUrn(`shop.${name}`));
const lineagePath = (urn, rest = '') => `/api/v1/lineage/${encodeURIComponent(urn)}${rest}`;
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

let data, server, oversized;

/** An export of release 0.1.0, in which one value states 4,000 by 4,000 column edges. */
function exportWithOversizedLineage() {
  const text = gunzipSync(readFileSync(join(ROOT, 'test/fixtures/release-0.1.0/log.jsonl.gz'))).toString();
  const lines = text.split('\n');
  const at = lines.findLastIndex((line) => line.includes('"aspectName":"upstreamLineage"') && line.includes(report));
  oversized = JSON.parse(lines[at]);
  const value = { ...JSON.parse(oversized.value), fineGrainedLineages: [allToAll(orders, report, 4000)] };
  return lines.with(at, JSON.stringify({ ...oversized, value: JSON.stringify(value) })).join('\n');
}

beforeAll(async () => {
  data = scratchFolder();
  copyBlankDatabase(ROOT, data);
  writeFileSync(join(data, 'log.jsonl'), exportWithOversizedLineage());
  expect(await runCli(['import', join(data, 'log.jsonl'), '--data', data])).toMatchObject({ code: 0 });
  server = await startServer(['serve', '--data', data, '--query-timeout', '1h']);
});

afterAll(async () => {
  await server?.stop();
  rmSync(data, { recursive: true, force: true });
});

describe('many-to-many column lineage', () => {
  it('that is already logged is named in /ready and the log, and stops nothing else', async () => {
    await eventually(async () => expect((await server.get('/ready')).status).toBe(200));
    const { warnings } = (await server.get('/ready')).body;
    expect(warnings.unindexed).toContain(`change ${oversized.sequence} (upstreamLineage of ${report}`);
    const logged = (server.output.stdout + server.output.stderr)
      .split('\n')
      .filter((line) => /fully indexed/.test(line));
    expect(logged).toEqual([expect.stringContaining(report)]);
    expect((await server.get(lineagePath(orders))).body.nodes).toContainEqual({ urn: report, distance: 1 });
    expect((await server.get(lineagePath(report, '/columns'))).body).toEqual({ edges: [], truncated: true });

    await server.write(mcp(report, 'upstreamLineage', { upstreams: [] }));
    await eventually(async () => expect((await server.get('/ready')).body.warnings).toBeUndefined());
  });

  const [from, to] = [datasetUrn('from'), datasetUrn('to')];
  const lineage = (...fineGrainedLineages) => ({ upstreams: [], fineGrainedLineages });
  const job = 'urn:li:dataJob:(urn:li:dataFlow:(airflow,flow,PROD),task)';
  const patch = [{ op: 'add', path: '/fineGrainedLineages', value: [allToAll(from, to, 317)] }];
  const ofJob = { inputDatasets: [], outputDatasets: [], fineGrainedLineages: [allToAll(from, to, 317)] };

  it.each([
    ['one entry', mcp(to, 'upstreamLineage', lineage(allToAll(from, to, 4000)))],
    ['many entries', mcp(to, 'upstreamLineage', lineage(...times(11, () => allToAll(from, to, 100))))],
    ['a patch', mcp(to, 'upstreamLineage', patch, { changeType: 'PATCH' })],
    ['a job', mcp(job, 'dataJobInputOutput', ofJob)],
  ])('is refused over the limit, in %s', async (_how, proposal) => {
    const { status, body } = await server.post('/api/v1/proposals', [proposal]);
    expect(status).toBe(422);
    expect(body.results).toMatchObject([{ code: 'tooLarge', error: expect.stringContaining('limit of 100000') }]);
  });

  it('is listed up to a limit, by a reply that says when it is cut', async () => {
    await server.write(mcp(to, 'upstreamLineage', lineage(allToAll(from, to, 10))));
    const listed = async (limit) => (await server.get(lineagePath(to, `/columns?limit=${limit}`))).body;
    await eventually(async () => expect(await listed(100)).toMatchObject({ edges: { length: 100 }, truncated: false }));
    expect(await listed(99)).toMatchObject({ edges: { length: 99 }, truncated: true });
    expect(await listed(500_001)).toMatchObject({ status: 400, detail: expect.stringContaining('500000') });
  });
});

describe('with a table of 5,000 columns', () => {
  const [wide, reader] = [datasetUrn('wide'), datasetUrn('reader')];
  const names = times(5000, (at) => `column_${at}`);

  beforeAll(async () => {
    const { sequence } = await server.write(
      schemaOf(wide, Object.fromEntries(names.map((name) => [name, 'text']))),
      upstreamOf(reader, wide, ...names),
    );
    await eventually(async () => expect((await server.get('/api/v1/replica')).body.sequence).toBe(sequence));
  });

  /** Each column is compared with each value, which is billions of comparisons for the heavy one. */
  const searching = (values, aliases = 1) =>
    JSON.stringify({
      query: `query ($input: ScrollAcrossEntitiesInput!) {
        ${times(aliases, (at) => `q${at}: scrollAcrossEntities(input: $input) { total }`).join(' ')} }`,
      variables: {
        input: {
          query: '*',
          orFilters: times(10, () => ({ and: [{ field: 'fieldPaths', condition: 'CONTAIN', values }] })),
        },
      },
    });
  const heavy = searching(times(60_000, (at) => `x${at}`));
  const many = searching(
    times(200, (at) => `x${at}`),
    900,
  );

  async function load() {
    const { text } = await server.get('/metrics');
    const count = (state) => Number(new RegExp(`cadastre_index_queries{state="${state}"} (\\d+)`).exec(text)[1]);
    return count('running') + count('waiting');
  }

  it.each([
    ['more heavy queries than there are threads', heavy, 4],
    ['a GraphQL request of 900 queries', many, 1],
  ])('light queries pass %s, whose work stops when the client hangs up', async (_what, body, clients) => {
    const [client, ended] = [new AbortController(), []];
    const options = { method: 'POST', body, headers: { 'content-type': 'application/json' }, signal: client.signal };
    const requests = times(clients, () =>
      fetch(`${server.url}/api/graphql`, options).then(
        async (reply) => ended.push(await reply.text()),
        () => undefined,
      ),
    );
    await eventually(async () => expect(await load()).toBe(clients));
    expect((await server.get('/api/v1/search?q=wide')).body.results[0].urn).toBe(wide);
    expect((await server.get(lineagePath(wide))).body.nodes).toHaveLength(2);
    expect(ended).toEqual([]);

    client.abort();
    await Promise.all(requests);
    await eventually(async () => expect([await load(), await load(), await load()]).toEqual([0, 0, 0]), 10_000);
  });

  it('a query past its deadline gets an error that names the limit', async () => {
    const broker = await startServer(['broker', '--coordinator', server.url, '--query-timeout', '1s']);
    try {
      await eventually(async () => expect((await broker.get('/ready')).status).toBe(200));
      for (const body of [heavy, many]) {
        expect((await broker.post('/api/graphql', body)).body).toEqual({
          errors: [{ message: expect.stringContaining('limit of 1 s'), extensions: { code: 'tooLarge' } }],
        });
      }
    } finally {
      await broker.stop();
    }
  });

  it('a dry run traces every dropped column', async () => {
    const { body } = await server.post('/api/v1/proposals?dryRun', [schemaOf(wide, { kept: 'text' })]);
    expect(body.impact).toMatchObject([
      { breaking: { length: 5000 }, downstream: [{ urn: reader, distance: 1, columns: names }], truncated: false },
    ]);
  });
});
