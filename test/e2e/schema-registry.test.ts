import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { MCL_SCHEMA, MCP_SCHEMA } from '#protocols/kafka/avro';
import { startServer } from '../support/server.js';

const API = '/schema-registry/api';
const PROPOSALS = 'MetadataChangeProposal_v1-value';
let server: Awaited<ReturnType<typeof startServer>>;

// Nothing listens at this Kafka address.
beforeAll(async () => void (server = await startServer(['coordinator', '--kafka', '127.0.0.1:1'])));
afterAll(() => server.stop());

const register = (subject: string, schema: string) =>
  server.post(
    `${API}/subjects/${subject}/versions?normalize=False`,
    { schema },
    { 'content-type': 'application/vnd.schemaregistry.v1+json' },
  );

function newerSchema(field: string): string {
  const schema = JSON.parse(MCP_SCHEMA.text);
  return JSON.stringify({ ...schema, fields: [...schema.fields, { name: field, type: ['null', 'string'] }] });
}

it('gives each content one id, whatever its white space or subject', async () => {
  const { body: newer } = await register(PROPOSALS, newerSchema('newer'));
  expect((await register(PROPOSALS, JSON.stringify(JSON.parse(newerSchema('newer')), null, 2))).body).toEqual(newer);
  expect((await register(PROPOSALS, MCP_SCHEMA.text)).body.id).not.toBe(newer.id);
  expect((await server.get(`${API}/schemas/ids/${newer.id}?subject=${PROPOSALS}`)).body).toEqual({
    schema: newerSchema('newer'),
  });

  const { body: versioned } = await register('MetadataChangeLog_Versioned_v1-value', MCL_SCHEMA.text);
  expect((await register('MetadataChangeLog_Timeseries_v1-value', MCL_SCHEMA.text)).body).toEqual(versioned);
});

it('lists and looks up what it holds', async () => {
  expect((await server.get(`${API}/subjects`)).body).toContain(PROPOSALS);
  expect((await server.get(`${API}/subjects/${PROPOSALS}/versions`)).body).toEqual([1, 2]);
  const { body: latest } = await server.get(`${API}/subjects/${PROPOSALS}/versions/latest`);
  expect(latest).toMatchObject({ subject: PROPOSALS, version: 2, schema: newerSchema('newer') });
  expect((await server.post(`${API}/subjects/${PROPOSALS}`, { schema: newerSchema('newer') })).body).toEqual(latest);
});

it("refuses with Confluent's error codes", async () => {
  const replies = await Promise.all([
    register('Orders-value', MCP_SCHEMA.text),
    register(PROPOSALS, MCL_SCHEMA.text),
    register(PROPOSALS, '{"type":'),
    register(PROPOSALS, newerSchema('x'.repeat(2 ** 20))),
    server.post(`${API}/subjects/${PROPOSALS}/versions`, []),
    server.get(`${API}/subjects/${PROPOSALS}/versions/99`),
    server.get(`${API}/subjects/%00/versions`),
    server.get(`${API}/schemas/ids/99999999999999999999`),
  ]);
  expect(replies.map(({ status, body }) => `${status} ${body.error_code}`)).toEqual([
    ...['404 40401', '409 409', '422 42201', '422 42201', '422 42201'],
    ...['404 40402', '404 40401', '404 40403'],
  ]);
});

it('caps the schemas of a subject, and still answers for those that it has', async () => {
  for (let version = 3; version <= 100; version++)
    expect((await register(PROPOSALS, newerSchema(`v${version}`))).status).toBe(200);
  expect((await register(PROPOSALS, newerSchema('over'))).body.message).toMatch(/limit of 100/);
  expect((await register(PROPOSALS, newerSchema('newer'))).status).toBe(200);
});
