import { fileURLToPath } from 'node:url';
import { describe, expect, it } from '@jest/globals';
import { sourceOf } from '#core/sources';
import { loggedCatalogs } from './logged.fixture.js';

const newCatalog = await loggedCatalogs([fileURLToPath(new URL('../../../examples/models', import.meta.url))]);
const orders = 'urn:li:dataset:(urn:li:dataPlatform:postgres,shop.orders,PROD)';
const stamp = (time) => ({ time, actor: 'urn:li:corpuser:etl' });
const owner = (name, type = 'DATAOWNER') => ({ owner: `urn:li:corpuser:${name}`, type });
const tags = (...names) => ({ tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });
const add = (path, value) => ({ op: 'add', path, value });

/** One aspect of a new catalog. A list is sent as a patch. */
function aspect(aspectName, { keep = 'edits', urn = orders, plugins = [] } = {}) {
  const catalog = newCatalog(keep, ...plugins);
  const send = (value, rest) =>
    catalog.write({ urn, aspectName, changeType: Array.isArray(value) ? 'PATCH' : 'UPSERT', value, ...rest });
  return {
    catalog,
    run: (runId, value, pipelineName = 'nightly') => send(value, { systemMetadata: { runId, pipelineName } }),
    edit: (value, runId = undefined) => send(value, { edit: true, systemMetadata: { runId } }),
    script: (value, headers = undefined) => send(value, { headers }),
    withdraw: (...paths) => send([], { edit: true, headers: { 'Withdraw-Edits': JSON.stringify(paths) } }),
    value: () => catalog.value(urn, aspectName),
    items: (show = undefined) => catalog.items(urn, aspectName, show),
    item: (...path) => catalog.items(urn, aspectName).find((row) => row.path.join('/') === path.join('/')),
  };
}

describe("a run's source", () => {
  it.each([
    ['postgres-2026_01_02-03_04_05', 'postgres'],
    ['snowflake-2026_01_02-03_04_05-x7k2pq', 'snowflake'],
    ['ingest-20260102T030405Z-9f3a', 'ingest'],
    ['nightly-2026-12-22', 'nightly'],
    ['nightly-2026-12-22-orders', 'nightly-orders'],
    ['scheduled__2026-01-02T03:04:05+00:00', 'scheduled_'],
    ['load_1767323045123', 'load'],
    ['2026-01-02', 'unnamed'],
    ['build-17', 'build-17'],
  ])('of %s is %s', (runId, name) => {
    expect(sourceOf(runId, undefined, 'urn:li:corpuser:a')).toEqual({ kind: 'pipeline', name });
  });
});

describe('an edit', () => {
  it('keeps an added owner and holds a removed one, with the grouped owners in step', async () => {
    const ownership = aspect('ownership');
    const sent = (time) => ({ owners: [owner('a'), owner('b')], lastModified: stamp(time) });
    await ownership.run('r1', sent(1));
    await ownership.edit({ owners: [owner('a'), owner('c')], lastModified: stamp(2) });
    expect(await ownership.run('r2', sent(1))).toBe('unchanged');
    expect(await ownership.run('r3', sent(3))).toBe('applied');
    expect(ownership.value()).toEqual({
      owners: [owner('a'), owner('c')],
      ownerTypes: { 'urn:li:ownershipType:__system__dataowner': ['urn:li:corpuser:a', 'urn:li:corpuser:c'] },
      lastModified: stamp(3),
    });
    expect(ownership.item('owners', 'urn:li:corpuser:b DATAOWNER')).toMatchObject({
      value: undefined,
      statedBy: [{ kind: 'edit' }],
      overrides: { value: owner('b'), statedBy: [{ kind: 'pipeline', name: 'nightly', runId: 'r3' }], isNew: false },
    });
  });

  it("stands over a source's text, shows what the source says since, and can be withdrawn", async () => {
    const term = aspect('glossaryTermInfo', { urn: 'urn:li:glossaryTerm:revenue' });
    await term.run('r1', { definition: 'old', termSource: 'INTERNAL', name: 'Revenue' });
    await term.edit([add('/definition', 'mine')]);
    await term.run('r2', { definition: 'old', termSource: 'INTERNAL', name: 'Net revenue' });
    expect(term.item('definition').overrides).toMatchObject({ value: 'old', isNew: false });
    await term.run('r3', { definition: 'new', termSource: 'INTERNAL', name: 'Net revenue' });
    expect(term.value()).toEqual({ definition: 'mine', termSource: 'INTERNAL', name: 'Net revenue' });
    expect(term.item('definition').overrides).toMatchObject({ value: 'new', isNew: true });
    await term.withdraw(['definition']);
    expect(term.value().definition).toBe('new');
    expect(await term.withdraw(['definition'])).toBe('unchanged');
  });

  it("keeps a person's domain alone, whatever the source sends", async () => {
    const domains = aspect('domains');
    const only = (name) => ({ domains: [`urn:li:domain:${name}`] });
    const stored = (name) => ({ ...only(name), domainAssociations: [{ domain: `urn:li:domain:${name}` }] });
    await domains.run('r1', only('sales'));
    await domains.edit(only('finance'));
    expect(await domains.run('r2', only('sales'))).toBe('unchanged');
    await domains.run('r3', only('support'));
    expect(domains.value()).toEqual(stored('finance'));
    await domains.withdraw(['domains']);
    expect(domains.value()).toEqual(stored('support'));
  });

  it("merges inside a column's entry, which outlives the source's", async () => {
    const columns = aspect('editableSchemaMetadata');
    const entry = (rest) => ({ editableSchemaFieldInfo: [{ fieldPath: 'id', ...rest }] });
    await columns.run('r1', entry({ description: 'one', globalTags: tags('a') }));
    await columns.edit([add('/editableSchemaFieldInfo/id/globalTags/tags/urn:li:tag:p', { tag: 'urn:li:tag:p' })]);
    await columns.run('r2', entry({ description: 'two', globalTags: tags('b') }));
    expect(columns.value()).toEqual(entry({ description: 'two', globalTags: tags('p', 'b') }));
    await columns.run('r3', { editableSchemaFieldInfo: [] });
    expect(columns.value()).toEqual(entry({ globalTags: tags('p') }));
  });

  it('does not keep a dropped column in a schema, and returns with it', async () => {
    const schema = aspect('schemaMetadata');
    const type = { type: { 'com.linkedin.schema.StringType': {} } };
    const sent = (...names) => ({
      schemaName: 's',
      platform: 'urn:li:dataPlatform:postgres',
      version: 0,
      hash: '',
      platformSchema: { 'com.linkedin.schema.OtherSchema': { rawSchema: '' } },
      fields: names.map((fieldPath) => ({ fieldPath, nativeDataType: 'text', type })),
    });
    await schema.run('r1', sent('a', 'b'));
    await schema.edit([add('/fields/b/description', 'mine')]);
    await schema.run('r2', sent('a'));
    expect(schema.value()).toEqual(sent('a'));
    await schema.run('r3', sent('b', 'a'));
    expect(schema.value().fields).toMatchObject([{ fieldPath: 'b', description: 'mine' }, { fieldPath: 'a' }]);
  });

  it('states neither what a patch starts from nor the defaults of the entity that it creates', async () => {
    const urn = 'urn:li:chart:(looker,1)';
    const chart = aspect('chartInfo', { urn });
    await chart.edit([add('/description', 'mine')]);
    await chart.run('r1', { title: 'Sales', description: 'theirs', lastModified: {} });
    expect(chart.value()).toEqual({ title: 'Sales', description: 'mine', lastModified: {} });
    const value = { path: [{ id: 'Shared' }] };
    await chart.catalog.write({
      urn,
      aspectName: 'browsePathsV2',
      changeType: 'UPSERT',
      value,
      systemMetadata: { runId: 'r1' },
    });
    expect(chart.catalog.value(urn, 'browsePathsV2')).toEqual(value);
  });

  it('works in a custom aspect, whose mutator sees the merged value', async () => {
    const quality = aspect('dataQuality');
    await quality.run('r1', { score: 70, failingSample: 'one' });
    await quality.edit([add('/score', 95)]);
    const { grade } = quality.value();
    await quality.run('r2', { score: 60, failingSample: 'two' });
    expect(quality.value()).toEqual({ score: 95, grade, failingSample: 'two' });
    expect(await quality.run('r3', { score: 60, failingSample: 'two' })).toBe('unchanged');
  });

  it('treats __proto__ as any other key', async () => {
    const properties = aspect('datasetProperties');
    await properties.run('r1', { customProperties: { a: '1' } });
    await properties.edit([add('/customProperties/__proto__', 'mine')]);
    await properties.run('r2', { customProperties: { constructor: '2' } });
    expect(Object.entries(properties.value().customProperties).sort()).toEqual([
      ['__proto__', 'mine'],
      ['constructor', '2'],
    ]);
  });

  it('is replaced by an UPSERT outside a run, unless that states only its changes', async () => {
    const labels = aspect('globalTags');
    await labels.edit(tags('p', 'q'));
    await labels.script(tags('p'), { 'Only-Changes': 'true' });
    await labels.run('r1', tags('a'));
    expect(labels.value()).toEqual(tags('p', 'a'));
    await labels.script(tags('p', 'b'));
    await labels.run('r2', tags('a'));
    expect(labels.value()).toEqual(tags('a'));
  });

  it('is withdrawn only by an empty patch that is an edit', async () => {
    const labels = aspect('globalTags');
    await expect(labels.script([], { 'Withdraw-Edits': '[]' })).rejects.toThrow('goes with an empty PATCH');
    await expect(labels.withdraw('tags')).rejects.toThrow('must be a JSON list of paths');
  });
});

it('shows nothing of a source that a read mutator hides', async () => {
  const properties = aspect('datasetProperties');
  await properties.run('r1', { description: 'secret', customProperties: { secret: 'x' } });
  await properties.edit({ description: 'mine', customProperties: {} });
  const rows = properties.items(({ description }) => ({ description: description.replace('secret', '***') }));
  expect(rows).toMatchObject([{ path: ['description'], value: 'mine', overrides: { value: '***' } }]);
});

it("tells plugins a proposal's run and source", async () => {
  const seen = [];
  const note = (_write, { runId, source }) => void seen.push({ runId, source });
  const entry = {
    kind: 'validator',
    name: 'mine',
    operations: ['*'],
    targets: [{ entityName: '*', aspectName: 'globalTags' }],
    options: {},
  };
  const labels = aspect('globalTags', { plugins: [{ entry, code: { onRequest: note, preCommit: note } }] });
  await labels.run('r1', tags('a'));
  await labels.edit(tags('b'));
  const [run, edit] = [
    { runId: 'r1', source: { kind: 'pipeline', name: 'nightly' } },
    { runId: undefined, source: { kind: 'edit', name: 'urn:li:corpuser:anonymous' } },
  ];
  expect(seen).toEqual([run, run, edit, edit]);
});

it('logs nothing for two sources that disagree and keep saying so', async () => {
  const properties = aspect('datasetProperties', { keep: 'sources' });
  const sent = {
    dbt: { description: 'model', tags: ['a', 'b'] },
    warehouse: { description: 'table', tags: ['b', 'a'] },
  };
  const night = async (at) => [
    await properties.run(`d${at}`, sent.dbt, 'dbt'),
    await properties.run(`w${at}`, sent.warehouse, 'warehouse'),
  ];
  expect([await night(1), await night(2)]).toEqual([
    ['applied', 'applied'],
    ['unchanged', 'unchanged'],
  ]);
  expect(properties.value().description).toBe('table');
});

describe('a rollback', () => {
  it("takes a bad run's owners and restores those that it removed, around a person's", async () => {
    const ownership = aspect('ownership');
    await ownership.run('good', { owners: [owner('a'), owner('b')] });
    await ownership.run('bad', { owners: [owner('a'), owner('x')] });
    await ownership.edit([add('/owners/urn:li:corpuser:p/DATAOWNER', owner('p'))]);
    expect(ownership.catalog.rollBack('bad')).toMatchObject({ logged: 1, kept: [] });
    const { owners, ownerTypes } = ownership.value();
    expect(owners).toEqual([owner('a'), owner('b'), owner('p')]);
    expect(Object.values(ownerTypes)).toEqual([owners.map(({ owner }) => owner)]);
    expect(ownership.catalog.rollBack('bad')).toMatchObject({ logged: 0, kept: [] });
  });

  it("keeps what a person's edit cannot stand without", async () => {
    const term = aspect('glossaryTermInfo', { urn: 'urn:li:glossaryTerm:revenue' });
    await term.run('r1', { definition: 'old', termSource: 'INTERNAL', name: 'Revenue' });
    await term.edit([add('/definition', 'mine')]);
    term.catalog.rollBack('r1');
    expect(term.value()).toEqual({ definition: 'mine', termSource: 'INTERNAL' });
  });

  it("leaves what a later run sent again, with the entity's defaults, until that run is rolled back", async () => {
    const labels = aspect('globalTags');
    await labels.run('r1', tags('a'));
    await labels.run('r2', tags('a'));
    expect(labels.catalog.rollBack('r1')).toMatchObject({
      logged: 0,
      kept: ['globalTags sentAgain', 'datasetKey inUse'],
    });
    labels.catalog.rollBack('r2');
    labels.catalog.rollBack('r1');
    expect(labels.catalog.value(orders, 'datasetKey')).toBeUndefined();
  });

  it('leaves only the item that a later patch sent again', async () => {
    const labels = aspect('globalTags');
    await labels.run('r1', tags('a', 'b'));
    expect(await labels.run('r2', [add('/tags/urn:li:tag:a', { tag: 'urn:li:tag:a' })], 'other')).toBe('unchanged');
    expect(labels.catalog.rollBack('r1').kept).toContain('globalTags sentAgain');
    expect(labels.value()).toEqual(tags('a'));
  });

  it('still holds a removal against a later patch that sent the item again', async () => {
    const labels = aspect('globalTags');
    const patch = [add('/tags/urn:li:tag:a', { tag: 'urn:li:tag:a' })];
    await labels.run('r1', patch);
    await labels.edit(tags());
    expect(await labels.run('r2', patch)).toBe('unchanged');
    labels.catalog.rollBack('r1');
    await labels.run('r3', patch);
    expect(labels.value()).toEqual(tags());
  });

  it('leaves no empty entity for an item that was sent again and then withdrawn', async () => {
    const labels = aspect('globalTags');
    await labels.run('r1', tags('a'));
    await labels.run('r2', [add('/tags/urn:li:tag:a', { tag: 'urn:li:tag:a' })]);
    await labels.run('r3', [{ op: 'remove', path: '/tags/urn:li:tag:a' }]);
    expect(labels.catalog.rollBack('r1').kept).toEqual([]);
    expect(labels.catalog.value(orders, 'datasetKey')).toBeUndefined();
  });

  it('gives an item back to its source when a removal is undone', async () => {
    const labels = aspect('globalTags');
    await labels.run('r1', tags('a', 'b'));
    await labels.edit(tags('b'), 'edit-1');
    await labels.edit(tags('b', 'p'), 'edit-2');
    labels.catalog.rollBack('edit-1');
    expect(labels.value()).toEqual(tags('a', 'b', 'p'));
    await labels.run('r2', tags('b'));
    expect(labels.value()).toEqual(tags('b', 'p'));
  });
});
