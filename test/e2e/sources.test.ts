import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { createToken, initAuthFolder } from '#server/auth';
import { datasetUrn, mcp, runCli, scratchFolder, startServer } from '../support/server.js';
import { datasource, tablePath } from '../support/tables.js';

const ROLES = `roles:
  steward:
    - { actions: [READ, WRITE], type: dataset, name: '*' }
`;
const folder = scratchFolder();
let server, admin, ana, ben;

beforeAll(async () => {
  const file = join(folder, 'auth.yml');
  initAuthFolder(folder);
  writeFileSync(file, readFileSync(file, 'utf8').replace('roles:\n', ROLES));
  const signIn = (name, role) => ({ authorization: `Bearer ${createToken(file, name, [role])}` });
  [admin, ana, ben] = [signIn('admin', 'admin'), signIn('ana', 'steward'), signIn('ben', 'steward')];
  server = await startServer(['coordinator', '--auth', file]);
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

const tagged = (name, ...tags) =>
  mcp(datasetUrn(name), 'globalTags', { tags: tags.map((tag) => ({ tag: `urn:li:tag:${tag}` })) });
const send = async (query, who, runId, proposals) => {
  const body = proposals.map((each) => ({ ...each, systemMetadata: { runId } }));
  const reply = await server.post(`/api/v1/proposals${query}`, body, who);
  expect(reply.status).toBe(200);
  return reply.body;
};
const run = (runId, ...proposals) => send('', admin, runId, proposals);
const edit = (runId, ...proposals) => send('?edit=true', ana, runId, proposals);
const rollBack = (runId, query = '', who = admin) =>
  server.post(`/api/v1/runs/${runId}/rollback?${query}`, undefined, who);
const preview = async (runId) => `previewed=${(await rollBack(runId, 'dryRun')).body.sequence}`;
const entity = async (name, query = '') =>
  (await server.get(`/api/v1/entities/${encodeURIComponent(datasetUrn(name))}?${query}`, admin)).body;
const tagsOf = async (name) => (await entity(name)).aspects?.globalTags.value.tags.map(({ tag }) => tag.split(':')[3]);

it('says who stated each item, now and earlier, and only when asked', async () => {
  const { sequence } = await run('load-2026-01-02', tagged('shown', 'a'));
  await edit(undefined, tagged('shown', 'a', 'p'));
  expect((await entity('shown', 'sources=true&aspect=globalTags')).sources.globalTags).toMatchObject([
    { path: ['tags', 'urn:li:tag:a'], statedBy: [{ kind: 'pipeline', name: 'load', runId: 'load-2026-01-02' }] },
    { path: ['tags', 'urn:li:tag:p'], statedBy: [{ kind: 'edit', name: 'urn:li:corpuser:ana' }] },
  ]);
  expect((await entity('shown', `sources=true&asOf=${sequence}`)).sources.globalTags).toHaveLength(1);
  const plain = await entity('shown');
  expect(Object.keys(plain)).toEqual(['urn', 'entityType', 'aspects']);
  expect(Object.keys(plain.aspects.globalTags.systemMetadata)).toEqual(['lastObserved', 'runId']);
});

it('prints who stated each item', async () => {
  await run('load-2026-01-02', tagged('printed', 'a', 'b'));
  await edit(undefined, tagged('printed', 'a', 'p'));
  const args = ['get', datasetUrn('printed'), '--aspect', 'globalTags', '--sources', '--server', server.url];
  const { stdout } = await runCli(args, { env: { CADASTRE_TOKEN: admin.authorization.split(' ')[1] } });
  expect(stdout.trimEnd().split('\n').slice(3)).toEqual([
    '  tags > urn:li:tag:a: from load',
    '  tags > urn:li:tag:p: edited by urn:li:corpuser:ana',
    '  tags > urn:li:tag:b: removed by urn:li:corpuser:ana; load still sends it',
  ]);
});

it("lets Druid's routes replace a table's spec, edits and all", async () => {
  const path = tablePath('clicks');
  const properties = async () => (await server.get(path, admin)).body.properties;
  await server.post(path, datasource({ a: 'druid' }, ['x']), admin);
  const patch = [{ op: 'add', path: '/columns/-', value: { name: 'y' } }];
  const proposal = mcp('urn:li:druidTable:(druid,clicks)', 'druidTableSpec', patch, { changeType: 'PATCH' });
  await send('?edit=true', admin, undefined, [proposal]);
  await server.post(`${path}/edit`, { type: 'updateProperties', properties: { b: 'druid' } }, admin);
  expect(await properties()).toEqual({ a: 'druid', b: 'druid' });
  await server.post(`${path}?overwrite=true`, datasource({ c: 'druid' }, ['x']), admin);
  expect((await server.get(path, admin)).body).toEqual(datasource({ c: 'druid' }, ['x']));
});

it('previews an edit, and a run that meets one', async () => {
  await run('tried-1', tagged('tried', 'a'));
  expect((await send('?edit=true&dryRun', ana, undefined, [tagged('tried', 'p')])).changes).toHaveLength(1);
  await edit(undefined, tagged('tried', 'p'));
  expect((await send('?dryRun', admin, 'tried-2', [tagged('tried', 'a')])).changes).toEqual([]);
});

it('lets a steward undo their own edit, and no other run', async () => {
  await run('mine-1', tagged('mine', 'a'));
  await edit('edit-1', tagged('mine', 'p'));
  await edit('sheet-1', tagged('mine', 'p', 'q'));
  const refused = [
    ['edit-1', ben],
    ['sheet-1', ana],
    ['mine-1', ana],
    ['edit-unknown', ana],
  ];
  for (const [runId, who] of refused) expect((await rollBack(runId, '', who)).status).toBe(403);
  expect((await rollBack('edit-1', '', ana)).body).toMatchObject({ restored: 1, kept: 0 });
  expect(await tagsOf('mine')).toEqual(['a', 'q']);
});

describe('a rollback that was previewed', () => {
  it.each([
    ['the run goes on', (name) => run(name, tagged(`${name}.more`, 'a'))],
    ['a person edits what it changed', (name) => edit(undefined, tagged(name, 'a', 'p'))],
    ['its entity gets another aspect', (name) => run('other', mcp(datasetUrn(name), 'status', { removed: false }))],
    ['a later run sends its value again', (name) => run('other', tagged(name, 'a'))],
  ])('is refused if %s, until it is previewed again', async (title, overtake) => {
    const name = title.replaceAll(' ', '-');
    await run(name, tagged(name, 'a'));
    const previewed = await preview(name);
    const { sequence } = await overtake(name);
    expect(await rollBack(name, previewed)).toMatchObject({
      status: 409,
      text: expect.stringContaining('Nothing was'),
    });
    expect((await server.get('/sync/head', admin)).body.sequence).toBe(sequence);
    expect((await rollBack(name, await preview(name))).status).toBe(200);
  });

  it('goes ahead after writes that do not bear on it, and only once', async () => {
    await run('calm-1', tagged('calm', 'a'));
    await run('calm-2', tagged('calm', 'b'));
    const previewed = await preview('calm-2');
    await run('other', tagged('elsewhere', 'a'), mcp(datasetUrn('calm'), 'status', { removed: false }));
    expect((await rollBack('calm-2', previewed)).body).toMatchObject({ restored: 1 });
    expect((await rollBack('calm-2', previewed)).status).toBe(409);
    expect((await rollBack('calm-2', 'previewed=999999')).status).toBe(400);
    expect(await tagsOf('calm')).toEqual(['a']);
  });
});

it('keeps what a later run sent again, although that run logged nothing', async () => {
  const { sequence } = await run('again-1', tagged('again', 'a'), tagged('once', 'a'));
  expect(await run('again-2', tagged('again', 'a'))).toMatchObject({ sequence, results: [{ status: 'unchanged' }] });
  const before = await entity('again');
  expect((await rollBack('again-1')).body.conflicts[0]).toMatchObject({ reason: 'sentAgain', runId: 'again-2' });
  expect([await entity('again'), await tagsOf('once')]).toEqual([before, undefined]);
});

it('notes that values were sent again once, and nothing for a third run', async () => {
  const night = async (runId) => {
    await run(runId, tagged('nightly', 'a'), tagged('nightly.edited', 'a'));
    return (await server.get('/api/v1/export', admin)).text;
  };
  await night('night-1');
  await edit(undefined, tagged('nightly.edited', 'a', 'p'));
  const second = await night('night-2');
  expect(second.match(/"runId":"night-2"/g)).toHaveLength(2);
  expect(await night('night-3')).toBe(second);
});

it('purges what a source said beneath an edit', async () => {
  const exported = async () => (await server.get('/api/v1/export', admin)).text;
  await run('leak-1', tagged('leak', 'hunter2'));
  await run('leak-2', {
    ...tagged('leak'),
    changeType: 'PATCH',
    aspect: { json: [{ op: 'add', path: '/tags/urn:li:tag:hunter2', value: {} }] },
  });
  await edit(undefined, tagged('leak', 'p'));
  expect(await exported()).toMatch(/"sources":".*hunter2/);
  expect(await exported()).toContain('"runId":"leak-2"');
  await server.post('/api/v1/purge', { urn: datasetUrn('leak'), aspect: 'globalTags' }, admin);
  expect(await exported()).not.toMatch(/hunter2|leak-2/);
  expect((await server.post('/api/v1/verify/log', undefined, admin)).body.problems).toEqual([]);
});
