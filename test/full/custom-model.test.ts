import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { startKafka } from '../../scripts/services/kafka.js';
import { aspectsOf, jsonRecord, kafkaClient, untilReady } from '../support/kafka.js';
import { documentedRequests } from '../support/openapi.js';
import { createDatabase } from '../support/postgres.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

const models = scratchFolder();
const [customers, orders] = [datasetUrn('shop.public.customers'), datasetUrn('shop.public.orders')];
const rule = 'urn:li:qualityRule:country-is-set';
const encode = encodeURIComponent;

let kafka, database, coordinator, broker;

beforeAll(async () => {
  [kafka, database] = await Promise.all([startKafka(), createDatabase()]);
  const shared = ['--kafka', kafka.hosts, '--models', models];
  coordinator = await startServer(['coordinator', '--database-url', database.url, ...shared]);
  broker = await startServer(['broker', '--coordinator', coordinator.url, ...shared]);
  await untilReady(coordinator, broker);
}, 240_000);

afterAll(async () => {
  await Promise.all([broker?.stop(), coordinator?.stop()]);
  await Promise.all([kafka?.stop(), database?.drop()]);
  rmSync(models, { recursive: true, force: true });
});

const propose = async (proposal) => (await broker.post('/api/v1/proposals', [proposal])).body.results[0];
const found = async (query) => (await broker.get(`/api/v1/search?${query}`)).body.results.map(({ urn }) => urn);
const scoresOf = async (urn) =>
  (await broker.get(`/api/v1/entities/${encode(urn)}/timeseries/dataQualityHistory`)).body.points.map(
    ({ value }) => value.score,
  );

it('serves a model that is dropped into the folder of running servers', async () => {
  const [quality, ruleInfo] = JSON.parse(
    readFileSync(join(ROOT, 'examples/models/data-quality/proposals.json'), 'utf8'),
  );
  expect((await propose(quality)).error).toMatch('has no aspect "dataQuality"');

  cpSync(join(ROOT, 'examples/models'), models, { recursive: true });
  await eventually(async () =>
    expect((await broker.get('/openapi/v3/api-docs')).text).toContain('QualityRuleEntityResponse_v2'),
  );
  await untilReady(coordinator, broker);

  // Written by REST and by Kafka.
  await broker.write(quality);
  const uncertifiable = mcp(orders, 'dataQuality', { score: 99, certified: true });
  await kafkaClient(kafka.hosts).produce(
    [ruleInfo, uncertifiable, mcp(orders, 'dataQuality', { score: 95 })].map((each) => jsonRecord(each)),
  );
  await eventually(async () => {
    expect((await aspectsOf(broker, rule))?.qualityRuleInfo).toEqual(ruleInfo.aspect.json);
    expect((await aspectsOf(broker, orders))?.dataQuality).toEqual({ score: 95, grade: 'GOOD' });
  });

  // Validators: one with code, and one without.
  expect((await broker.get('/api/v1/rejections')).body.rejections).toMatchObject([
    { source: 'kafka', reason: expect.stringMatching(/needs an owner/) },
  ]);
  expect((await propose(uncertifiable)).error).toMatch('certifiedNeedsOwner');
  expect((await propose(mcp(orders, 'dataQuality', { score: 101 }))).error).toMatch('out of range');

  // The mutator on write and on read, and the MCP side effect. The log keeps what was stored.
  expect(await aspectsOf(broker, customers)).toMatchObject({
    dataQuality: { grade: 'POOR', failingSample: 'id=17 email=<e-mail> country=NULL' },
    globalTags: { tags: [{ tag: 'urn:li:tag:LowQuality' }] },
  });
  expect((await broker.get('/sync/delta')).text).toContain('someone@example.com');
  expect((await broker.get(`/api/v1/changes?urn=${encode(customers)}`)).text).toContain('email=<e-mail>');

  // The MCL side effect writes to the replica alone, and a rebuild agrees with it.
  await broker.write(mcp(orders, 'dataQuality', { score: 97 }));
  await eventually(async () => expect(await scoresOf(orders)).toEqual([97, 95]));
  expect((await broker.get('/api/v1/changes?aspect=dataQualityHistory')).body.changes).toEqual([]);
  expect((await broker.post('/api/v1/verify/replica')).body.problems).toEqual([]);

  // Search and lineage.
  await eventually(async () => expect(await found('q=every+customer&type=qualityRule')).toEqual([rule]));
  expect(await found('q=*&filter=qualityGrade:POOR')).toEqual([customers]);
  expect(await found('q=someone&correct=false')).toEqual([]);
  expect((await broker.get(`/api/v1/lineage/${encode(customers)}`)).body.edges).toEqual([
    { upstream: customers, downstream: rule },
  ]);

  // The OpenAPI document describes its routes, and the generated reference its fields.
  const request = await documentedRequests(broker);
  expect((await request('GET', `/openapi/v2/entity/qualityrule/${encode(rule)}/qualityruleinfo`)).body).toEqual({
    value: ruleInfo.aspect.json,
  });
  expect((await runCli(['model', 'docs', models])).stdout).toMatch(
    /qualityRule[^]*A SQL condition that every row must meet/,
  );

  // A saved plugin takes effect without a restart.
  const file = join(models, 'data-quality/plugins/grade-and-mask.ts');
  writeFileSync(file, readFileSync(file, 'utf8').replace('<e-mail>', '<hidden>'));
  await eventually(async () =>
    expect((await aspectsOf(broker, customers))?.dataQuality.failingSample).toContain('<hidden>'),
  );
}, 240_000);
