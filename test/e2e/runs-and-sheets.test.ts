import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { datasetUrn, mcp, runCli, scratchFolder, startServer } from '../support/server.js';
import { edited, rowsOf } from '../support/sheets.js';

const folder = scratchFolder();
let server;

const api = async (path, query = {}) => (await server.get(`/api/v1/${path}?${new URLSearchParams(query)}`)).body;
const cadastre = (...args) => runCli([...args, '--server', server.url], { cwd: folder });
const inRun = (runId, ...proposals) =>
  server.write(...proposals.map((each) => ({ ...each, systemMetadata: { runId } })));
const historyOf = (urn, query) => api(`entities/${encodeURIComponent(urn)}/history`, query);

const tagged = (...names) => ({ tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });
const tagsOf = (urn, ...names) => mcp(urn, 'globalTags', tagged(...names));
const ownersOf = (urn, ...names) =>
  mcp(urn, 'ownership', { owners: names.map((name) => ({ owner: `urn:li:corpuser:${name}`, type: 'DATA_STEWARD' })) });
const schemaOf = (urn, ...fields) =>
  mcp(urn, 'schemaMetadata', {
    schemaName: 'a',
    platform: 'urn:li:dataPlatform:postgres',
    version: 0,
    hash: '',
    platformSchema: { 'com.linkedin.schema.OtherSchema': { rawSchema: '' } },
    fields: fields.map((field) => ({
      nativeDataType: 'text',
      type: { type: { 'com.linkedin.schema.StringType': {} } },
      ...(typeof field === 'string' ? { fieldPath: field } : field),
    })),
  });

beforeAll(async () => {
  server = await startServer();
  await server.write(
    ...['pii', 'gold', 'silver'].map((name) => mcp(`urn:li:tag:${name}`, 'tagProperties', { name })),
    mcp('urn:li:corpuser:u1', 'corpUserInfo', { active: true, displayName: 'Lee, Kim', email: 'kim@example.com' }),
    mcp('urn:li:corpuser:u2', 'corpUserInfo', { active: true, displayName: 'Second User' }),
    mcp('urn:li:ownershipType:r1', 'ownershipTypeInfo', {
      name: 'On call (nights)',
      ...Object.fromEntries(['created', 'lastModified'].map((at) => [at, { time: 0, actor: 'urn:li:corpuser:u1' }])),
    }),
    ...Object.entries({ t1: 'Revenue', t2: 'Revenue', t3: 'Churn' }).map(([id, name]) =>
      mcp(`urn:li:glossaryTerm:${id}`, 'glossaryTermInfo', { name, definition: '', termSource: 'INTERNAL' }),
    ),
  );
});

afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true });
});

describe('a sheet', () => {
  const exported = async (q, query = {}) => (await api('sheet', { q, type: 'dataset', ...query })).csv;
  const send = (csv, query = {}) =>
    server.post(`/api/v1/sheet?${new URLSearchParams(query)}`, { file: Buffer.from(csv).toString('base64') });
  const preview = async (csv) => (await send(csv, { dryRun: true })).body;
  const shown = async (q, query) => rowsOf(await exported(q, query));

  async function table(name) {
    const urn = datasetUrn(name);
    await inRun(
      `load-${name}`,
      mcp(urn, 'datasetProperties', { description: '=SUM(A1)\r\nof the source ' }),
      tagsOf(urn, 'pii'),
      ownersOf(urn, 'u2'),
    );
    return urn;
  }

  it('is edited by name from the command line, as one run that can be rolled back', async () => {
    await table('trip');
    const before = await exported('trip');
    expect((await cadastre('csv', 'export', 'trip', '--type', 'dataset')).stdout).toBe(before);
    expect(rowsOf(before)).toMatchObject([
      { description: "'=SUM(A1)\nof the source", owners: 'Second User (data steward)', tags: 'pii', terms: '' },
    ]);
    const owners = 'second user; kim@example.com (On call (nights))';
    const cells = { description: "'- first", owners, tags: 'GOLD, silver', terms: 'churn' };
    writeFileSync(join(folder, 'trip.csv'), edited(before, { trip: cells }, { delimiter: ';' }));

    const { stdout } = await cadastre('csv', 'import', 'trip.csv', '--yes');
    expect(stdout).toContain('row 2: trip\n  - description: =SUM(A1)\\nof the source\n  + description: - first\n');
    expect(await shown('trip')).toMatchObject([
      {
        ...cells,
        owners: 'Second User (data steward); Lee, Kim (On call (nights))',
        tags: 'gold; silver',
        terms: 'Churn',
      },
    ]);
    expect((await server.post(`/api/v1/runs/${/as run (\S+)/.exec(stdout)[1]}/rollback`)).status).toBe(200);
    expect(await exported('trip')).toBe(before);
  });

  it('changes nothing if it is unchanged, whatever others did since the export', async () => {
    const urn = await table('idle');
    const csv = await exported('idle');
    const { sequence } = await server.write(tagsOf(urn, 'gold'), mcp(urn, 'datasetProperties', { description: 'New' }));
    const { body } = await send(csv);
    expect([body.runId, body.counts]).toMatchObject([undefined, { rows: 1, changes: 0, conflicts: 0, problems: 0 }]);
    expect((await api('changes', { limit: 0 })).head).toBe(sequence);
  });

  it("merges its lists with others' changes, and asks whose description stands", async () => {
    const urn = await table('race');
    const csv = edited(await exported('race'), { race: { description: 'Mine', tags: 'pii; silver' } });
    await server.write(tagsOf(urn, 'gold'), mcp(urn, 'editableDatasetProperties', { description: 'Theirs' }));
    expect((await preview(csv)).conflicts).toMatchObject([{ row: 2, removed: ['Theirs'], added: ['Mine'] }]);
    expect((await send(csv)).status).toBe(409);
    await send(csv, { conflicts: 'keep' });
    expect(await shown('race')).toMatchObject([{ description: 'Theirs', tags: 'gold; silver' }]);
    await send(csv, { conflicts: 'overwrite' });
    expect(await shown('race')).toMatchObject([{ description: 'Mine', tags: 'gold; silver' }]);
  });

  it('does only what its preview showed', async () => {
    const urn = await table('stale');
    const csv = 'name,tags\nstale,gold';
    const { plan } = await preview(csv);
    await server.write(tagsOf(urn, 'pii', 'silver'));
    expect((await send(csv, { previewed: plan })).status).toBe(409);
    expect(await shown('stale')).toMatchObject([{ tags: 'pii; silver' }]);
  });

  it('clears an emptied cell, and leaves a missing column and the gaps of a hand-made file alone', async () => {
    const urn = await table('gaps');
    await server.write(mcp(urn, 'editableDatasetProperties', { description: 'Edited' }));
    await send('Table,Description,Tags,Terms\nGAPS,,,Churn');
    expect(await shown('gaps')).toMatchObject([{ description: 'Edited', tags: 'pii', terms: 'Churn' }]);

    const columns = ['urn', 'description', 'tags', 'exported'];
    const emptied = async () => edited(await exported('gaps'), { gaps: { description: '', tags: '' } }, { columns });
    await send(await emptied());
    expect(await shown('gaps')).toMatchObject([
      { description: "'=SUM(A1)\nof the source", owners: 'Second User (data steward)', tags: '', terms: 'Churn' },
    ]);
    expect((await preview(await emptied())).warnings).toMatchObject([{ row: 2, message: /the source's/ }]);
  });

  it('names the row and column of each problem, and then imports nothing', async () => {
    await server.write(...['postgres', 'hive'].map((platform) => tagsOf(datasetUrn('twice', platform), 'pii')));
    await table('sound');
    const csv = `My title\nname,platform,column,owners,tags,terms
      sound,,,,gold,
      sound,,,nobody; u1 (boss),glod,Revenue
      twice,,,,gold,
      twice,hive,,,gold,
      absent,,,,gold,
      sound,,nope,,gold,
      sound,,,,silver,`;
    const { problems } = await preview(csv);
    expect(problems.map(({ row, heading, message }) => `${row} ${heading}: ${message}`)).toEqual([
      '4 owners: there is no user or group "nobody".',
      '4 owners: there is no role "boss".',
      '4 tags: there is no tag "glod". Did you mean "gold"?',
      expect.stringMatching(/^4 terms: "Revenue" could be urn:li:glossaryTerm:t1 or urn:li:glossaryTerm:t2/),
      expect.stringMatching(/^5 name: "twice" could be .*hive.* or .*postgres/),
      '7 name: there is no asset "absent"',
      '8 column: sound has no column "nope".',
      '9 tags: row 3 is about the same asset, and says something else',
    ]);
    expect(await send(csv)).toMatchObject({ status: 400, body: { detail: expect.stringContaining('row 4, column') } });
    expect(await shown('sound')).toMatchObject([{ tags: 'pii' }]);
  });

  it('refuses rows whose cells were sorted apart', async () => {
    await Promise.all(['sorted.a', 'sorted.b'].map(table));
    const csv = await exported('sorted');
    const { problems } = await preview(edited(csv, { 'sorted.a': { exported: rowsOf(csv)[1].exported } }));
    expect(problems).toMatchObject([{ row: 2, heading: 'exported', message: expect.stringContaining('another row') }]);
  });

  it('has one row for the names of an asset, and takes an item from whichever states it', async () => {
    const [model, warehouse] = ['dbt', 'snowflake'].map((platform) => datasetUrn('twin', platform));
    const column = `urn:li:schemaField:(${warehouse},id)`;
    await inRun(
      'twins',
      mcp(model, 'siblings', { siblings: [warehouse], primary: false }),
      mcp(warehouse, 'siblings', { siblings: [model], primary: true }),
      tagsOf(model, 'pii'),
      schemaOf(warehouse, '[version=2.0].[type=string].id', 'a/b'),
      schemaOf(model, { fieldPath: 'ID', description: 'The key', globalTags: tagged('gold') }),
      tagsOf(column, 'pii'),
    );
    const [assets, columns] = [await exported('twin'), await exported('twin', { columns: true })];
    expect(rowsOf(assets)).toMatchObject([{ urn: warehouse, tags: 'pii' }]);
    expect(rowsOf(columns)).toMatchObject([
      { column: 'id', description: 'The key', tags: 'gold; pii' },
      { column: 'a/b' },
    ]);

    await send(edited(assets, { twin: { tags: 'silver' } }));
    const cells = { id: { tags: 'silver' }, 'a/b': { description: 'Either', terms: 'Churn' } };
    expect((await send(edited(columns, cells))).body.counts).toMatchObject({ changes: 3 });
    expect(await shown('twin')).toMatchObject([{ tags: 'silver' }]);
    expect(await shown('twin', { columns: true })).toMatchObject(Object.values(cells));
  });

  it('describes a term in place, and a tag that was never defined', async () => {
    await server.write(mcp('urn:li:tag:bare', 'status', { removed: false }));
    await send('name,type,description\nChurn,glossaryTerm,Who left\nbare,tag,A tag');
    expect(await shown('churn', { type: 'glossaryTerm' })).toMatchObject([{ description: 'Who left' }]);
    expect(await shown('bare', { type: 'tag' })).toMatchObject([{ description: 'A tag' }]);
  });
});

describe('runs and history', () => {
  const [first, second] = [datasetUrn('run.first'), datasetUrn('run.second')];
  const point = (at) => mcp(first, 'datasetProfile', { timestampMillis: at });
  const at = {};

  beforeAll(async () => {
    at.start = (
      await inRun('earlier', schemaOf(first, 'a', 'b', 'c'), tagsOf(first, 'pii'), tagsOf(second, 'pii'))
    ).sequence;
    at.middle = (await inRun('night', mcp(second, 'status', { removed: true }))).sequence;
    at.changed = (await inRun('night', tagsOf(second, 'gold'), schemaOf(first, 'a'), tagsOf(first, 'gold'))).sequence;
    at.end = (await inRun('night', point(1), point(2))).sequence;
  });

  it("gives the sequences around a change's request and run, behind the points", async () => {
    const [newest] = (await historyOf(first, { points: false, extents: true })).changes;
    expect(newest.extents).toEqual({
      request: { before: at.middle, after: at.changed },
      run: { before: at.start, after: at.end },
    });
    const underWay = async (asOf) => (await api('moment', { asOf })).runs.map(({ runId }) => runId);
    expect(await Promise.all([at.start, at.middle, at.end].map(underWay))).toEqual([[], ['night'], []]);
    const { changes } = await api('changes', { tail: true, points: false, limit: 2 });
    expect(changes.map(({ aspectName }) => aspectName)).toEqual(['schemaMetadata', 'globalTags']);
  });

  it("counts and filters a run's changes, page by page", async () => {
    expect(await api('runs/night/summary')).toMatchObject({ entities: 2, breaking: 3, points: 2, trimmed: 0 });
    const one = await api('runs/night', { breaking: true, limit: 1 });
    const two = await api('runs/night', { breaking: true, limit: 1, cursor: one.cursor });
    expect([one.changes[0].aspectName, two.changes[0].aspectName, two.cursor]).toEqual([
      'status',
      'schemaMetadata',
      undefined,
    ]);
    expect((await api('runs/night', { find: 'SECOND', aspect: 'globalTags' })).changes).toMatchObject([
      { urn: second },
    ]);
    expect((await server.get('/api/v1/runs/night?aspect=globalTag')).status).toBe(400);
  });

  it('can leave single edits and their Undo out of the list', async () => {
    await inRun('edit-1', tagsOf(datasetUrn('saved'), 'pii'));
    const { runId } = (await server.post('/api/v1/runs/edit-1/rollback')).body;
    const listed = async (query) => (await api('runs', query)).runs.map((run) => run.runId);
    const all = await listed();
    expect(all.slice(0, 2)).toEqual([runId, 'edit-1']);
    expect(await listed({ edits: false })).toEqual(all.slice(2));
  });

  it("takes no sender's word that a run is a rollback", async () => {
    const systemMetadata = { runId: 'rollback-claimed', properties: { rollbackOf: 'night' } };
    await server.write({ ...tagsOf(datasetUrn('claimed'), 'pii'), systemMetadata });
    expect((await api('runs/night')).run.state).toBeUndefined();
  });

  it('names the run, pipeline and platform of a rejection, however large it was', async () => {
    const refused = (urn, aspectName, value, systemMetadata) => ({
      ...mcp(urn, aspectName, {}, { changeType: 'UPDATE', systemMetadata }),
      aspect: { value: JSON.stringify(value), contentType: 'application/json' },
    });
    const proposals = [
      refused(
        datasetUrn('a', 'hive'),
        'datasetProperties',
        { description: 'a'.repeat(70_000) },
        { runId: 'a "b"', pipelineName: 'lake' },
      ),
      refused('urn:li:chart:(Looker,1)', 'status', { removed: true }, { runId: 'night' }),
      refused('urn:li:tag:absent', 'status', { removed: true }, { properties: { runId: 'night' } }),
    ];
    await server.post('/aspects?action=ingestProposalBatch', { proposals, async: 'true' });
    const found = async (query) =>
      (await api('rejections', query)).rejections.map((it) => [it.runId, it.pipeline, it.platform]);
    const [large, chart] = [
      ['a "b"', 'lake', 'hive'],
      ['night', undefined, 'looker'],
    ];
    expect(await found()).toEqual([[undefined, undefined, undefined], chart, large]);
    for (const filter of [
      { runId: 'a "b"' },
      { pipeline: 'lake' },
      { platform: 'urn:li:dataPlatform:hive' },
      { find: 'HIVE' },
    ])
      expect(await found(filter)).toEqual([large]);
    expect((await api('rejections', { runId: 'night', counts: true, limit: 0 })).counts).toMatchObject({
      total: 1,
      platform: [{ value: 'looker', count: 1 }],
    });
  });

  it('invents no differences after a trim', async () => {
    await server.post('/api/v1/trim', { before: String(at.end) });
    const { changes } = await api('runs/night', { points: false });
    expect(changes.filter(({ urn }) => urn === first)).toMatchObject(Array(2).fill({ erased: 'trimmed', diff: [] }));
    expect((await historyOf(first, { points: false, extents: true })).changes[0].extents).toEqual({
      request: {},
      run: { after: at.end },
    });
    const { stdout } = await cadastre('runs', 'show', 'night', '--find', 'first');
    expect(stdout).toContain('schemaMetadata\n    (the value before it was trimmed)');
    expect(stdout).toContain('1 known breaking change, 1 stored rejection');
    expect(stdout).not.toContain('added');
  });
});
