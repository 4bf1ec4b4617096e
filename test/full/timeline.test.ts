import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { datahub } from '../support/datahub.js';
import { ownerOf, schemaOf, tagsOf } from '../support/proposals.js';
import { datasetUrn, mcp, startServer } from '../support/server.js';

const urn = datasetUrn('shop.customers');
let server;

beforeAll(async () => {
  server = await startServer();
  await server.write(schemaOf(urn, { id: 'int', email: 'text' }), mcp(urn, 'datasetProperties', { description: 'a' }));
  await server.write(tagsOf(urn, 'pii'), ownerOf(urn, 'rosa'));
  await server.write(schemaOf(urn, { id: 'int' }), mcp(urn, 'datasetProperties', { description: 'b' }));
});
afterAll(() => server.stop());

it('shows `datahub timeline` the categories that it asks for, with rising versions', async () => {
  const categories = ['technical_schema', 'tag', 'documentation'].flatMap((category) => ['-c', category]);
  const { stdout } = await datahub(['timeline', '--urn', urn, ...categories, '--start', '7daysago', '--raw'], {
    server: server.url,
  });

  expect(stdout.match(/[\d.]+(?=-computed)/g)).toEqual(['0.0.0', '0.1.0', '0.2.0', '1.0.0', '1.0.1']);
  expect(stdout).toContain(
    'REMOVE TECHNICAL_SCHEMA dataset:postgres:shop.customers (field:email): column `email` dropped',
  );
  expect(stdout).toContain('ADD TAG dataset:postgres:shop.customers (urn:li:tag:pii)');
  expect(stdout).not.toContain('OWNERSHIP');
});

it('leaves out what happened outside the range', async () => {
  const path = `/openapi/v2/timeline/v1/${encodeURIComponent(urn)}?categories=OWNERSHIP`;
  const [{ timestamp }] = (await server.get(path)).body;
  expect((await server.get(`${path}&startTime=${timestamp}&endTime=${timestamp}`)).body).toHaveLength(1);
  expect((await server.get(`${path}&endTime=${timestamp - 1}`)).body).toEqual([]);
  expect((await server.get(`${path}&startTime=${timestamp + 1}`)).body).toEqual([]);
});
