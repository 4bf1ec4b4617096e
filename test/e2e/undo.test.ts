import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { datasetUrn, eventually, mcp, runCli, startServer } from '../support/server.js';

let server;
beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());

const inRun = (runId, ...proposals) =>
  server.write(...proposals.map((proposal) => ({ ...proposal, systemMetadata: { runId } })));
const rollBack = async (runId, query = '') => (await server.post(`/api/v1/runs/${runId}/rollback${query}`)).body;
const pathOf = (urn) => `/api/v1/entities/${encodeURIComponent(urn)}`;
const tags = (urn, ...names) => mcp(urn, 'globalTags', { tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });
const profile = (urn, timestampMillis) => mcp(urn, 'datasetProfile', { timestampMillis });
const pointTimes = async (urn) =>
  (await server.get(`${pathOf(urn)}/timeseries/datasetProfile`)).body.points.map(({ value }) => value.timestampMillis);

async function stateOf(urn) {
  const { aspects = {} } = (await server.get(pathOf(urn))).body;
  return {
    ...Object.fromEntries(Object.entries(aspects).map(([name, { value }]) => [name, value])),
    points: await pointTimes(urn),
  };
}

async function expectVerified() {
  for (const part of ['log', 'replica'])
    expect((await server.post(`/api/v1/verify/${part}`)).body.problems).toEqual([]);
}

describe('a second server on the same folder', () => {
  it('is refused, and the first goes on', async () => {
    const second = await runCli(['serve', '--data', server.data, '--port', '0']);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringMatching(/^cadastre: .*in use.*\n$/) });
    expect((await server.write(tags(datasetUrn('alive'), 'a'))).results).toMatchObject([{ status: 'applied' }]);
  });
});

describe('rollback', () => {
  it('leaves nothing of a first ingest, and ingesting again gives the same state', async () => {
    const urn = datasetUrn('shop.again');
    const file = [tags(urn, 'a'), tags(urn, 'b'), profile(urn, 1)];
    await inRun('first', ...file);
    const ingested = await stateOf(urn);
    expect(await rollBack('first', '?dryRun')).toMatchObject({ deleted: 5, restored: 0, entitiesDeleted: 1 });
    expect(await stateOf(urn)).toEqual(ingested);

    await rollBack('first');
    expect(await stateOf(urn)).toEqual({ points: [] });
    await inRun('second', ...file);
    expect(await stateOf(urn)).toEqual(ingested);
    expect(await rollBack('first')).toMatchObject({ deleted: 0, restored: 0, kept: 0 });
  });

  it("restores a person's tag that a run replaced, and can itself be undone", async () => {
    const urn = datasetUrn('shop.tagged');
    await server.write(tags(urn, 'by-hand'));
    await inRun('nightly', tags(urn, 'crawled'));
    const [loss] = (await server.get(`${pathOf(urn)}/history?aspect=globalTags`)).body.changes;
    expect(loss.runId).toBe('nightly');
    expect(loss.diff.map(({ description }) => description).join()).toMatch(/by-hand.*removed/);

    const { runId } = await rollBack('nightly');
    expect((await server.get(pathOf(urn))).body.aspects.globalTags).toMatchObject({
      value: { tags: [{ tag: 'urn:li:tag:by-hand' }] },
      version: 3,
    });
    await rollBack(runId);
    expect((await stateOf(urn)).globalTags).toEqual({ tags: [{ tag: 'urn:li:tag:crawled' }] });
  });

  it('leaves a later edit alone and reports it', async () => {
    const urn = datasetUrn('shop.edited');
    await inRun('early', tags(urn, 'a'), mcp(urn, 'status', {}));
    await inRun('later', tags(urn, 'b'));
    expect((await rollBack('early')).conflicts).toMatchObject([
      { aspectName: 'globalTags', reason: 'editedLater', runId: 'later' },
      { aspectName: 'datasetKey', reason: 'inUse' },
    ]);
    expect(Object.keys(await stateOf(urn))).toEqual(['datasetKey', 'globalTags', 'points']);
  });

  it('works in pieces, between which other writes commit', async () => {
    const series = datasetUrn('shop.series');
    await inRun(
      'big',
      ...Array.from({ length: 1500 }, (_, at) => [
        mcp(`urn:li:tag:big${at}`, 'status', {}),
        profile(series, at),
      ]).flat(),
    );
    expect(await rollBack('big', '?dryRun')).toMatchObject({ deleted: 4503, entitiesDeleted: 1501, kept: 0 });
    let report;
    const undoing = rollBack('big').then((body) => (report = body));
    const others = [];
    while (!report)
      others.push((await server.write(mcp(`urn:li:tag:meanwhile${others.length}`, 'status', {}))).sequence);
    await undoing;
    const { run } = (await server.get(`/api/v1/runs/${report.runId}`)).body;
    expect(report).toMatchObject({ deleted: 4503, entities: 1501, kept: 0 });
    expect(others.filter((sequence) => sequence > run.firstSequence && sequence < run.lastSequence)).not.toEqual([]);
    await expectVerified();
  });

  it('refuses the writes that named no run, and an unknown run', async () => {
    expect([(await rollBack('no-run-id-provided')).status, (await rollBack('unknown')).status]).toEqual([400, 404]);
  });
});

describe('purge', () => {
  const secret = 'xyzzyplugh';

  it('leaves the value in no reply, export or replica file, and logs that it did', async () => {
    const urn = datasetUrn('shop.leaked');
    const described = (description, rest = {}) => mcp(urn, 'datasetProperties', { description }, rest);
    const leak = await inRun('leak', described(`password ${secret}`), tags(urn, 'kept'));
    await inRun('fix', described('clean'));
    await server.post('/aspects?action=ingestProposal', {
      proposal: described(secret, { changeType: 'CREATE' }),
      async: 'true',
    });
    const reads = [
      `${pathOf(urn)}?asOf=${leak.sequence}`,
      `${pathOf(urn)}/aspects/datasetProperties?version=1`,
      `${pathOf(urn)}/history`,
      `/api/v1/changes?urn=${urn}`,
      '/api/v1/runs/leak',
      `/sync/delta?after=${leak.sequence - 5}`,
      '/api/v1/export',
    ];
    const revealing = async () =>
      (await Promise.all(reads.map((path) => server.get(path)))).filter(({ text }) => text.includes(secret)).length;
    const replica = join(server.data, 'replica');
    const holding = () => readdirSync(replica).filter((name) => readFileSync(join(replica, name)).includes(secret));
    expect(await revealing()).toBe(reads.length);

    const { body } = await server.post('/api/v1/purge', { urn, aspect: 'datasetProperties' });
    expect(body).toMatchObject({ erased: 2, rejections: 1 });
    await rollBack('fix');
    expect(await revealing()).toBe(0);
    expect((await server.get(`/api/v1/search?q=${secret}`)).body.total).toBe(0);
    await eventually(() => expect(holding()).toEqual([]));
    expect(Object.keys(await stateOf(urn))).toEqual([
      'browsePathsV2',
      'dataPlatformInstance',
      'datasetKey',
      'globalTags',
      'points',
    ]);
    expect((await server.get(`/api/v1/changes?after=${body.sequence - 1}&limit=1`)).body.changes).toMatchObject([
      { kind: 'purge', urn },
    ]);
    await expectVerified();
  });

  it('refuses a mistyped field instead of purging the whole entity', async () => {
    expect((await server.post('/api/v1/purge', { urn: datasetUrn('shop.leaked'), aspectName: 'status' })).status).toBe(
      400,
    );
  });
});

describe('trim', () => {
  it.each(['20231114', '1699920000', 1699920000000])('does not take the time %p for a sequence', async (before) => {
    expect((await server.post('/api/v1/trim', { before })).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining('write 2023-11-14T00:00:00.000Z'),
    });
    expect((await server.get(`/api/v1/alarms?since=${before}`)).status).toBe(400);
  });

  it('drops old versions and old points, keeps what is current, and tells readers who are behind', async () => {
    const urn = datasetUrn('shop.trimmed');
    await inRun('old', tags(urn, 'one'), profile(urn, 2));
    const { sequence } = await inRun('newer', tags(urn, 'two'), profile(urn, 1));
    const { points, ...current } = await stateOf(urn);
    expect(points).toEqual([2, 1]);

    expect((await server.post('/api/v1/trim', { before: '2999-01-01' })).body).toMatchObject({
      trimmedThrough: sequence,
    });
    await eventually(async () => expect(await stateOf(urn)).toEqual({ ...current, points: [2] }));
    expect((await server.get(`${pathOf(urn)}/aspects/globalTags?version=1`)).status).toBe(404);
    expect((await server.get(`${pathOf(urn)}?asOf=${sequence - 1}`)).body).toMatchObject({
      status: 410,
      detail: expect.stringContaining('trimmed'),
    });
    for (const path of ['/api/v1/changes', '/sync/delta'])
      expect((await server.get(`${path}?after=5`)).status).toBe(409);
    expect((await rollBack('newer', '?dryRun')).conflicts).toMatchObject([
      { aspectName: 'globalTags', reason: 'trimmed' },
    ]);
    await expectVerified();
  });
});
