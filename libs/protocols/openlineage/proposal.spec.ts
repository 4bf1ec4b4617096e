import { describe, expect, it } from '@jest/globals';
import { rightsOf, ANONYMOUS } from '#core/access';
import { MemoryCatalog, short } from './catalog.fixture.js';
import {
  childOf,
  datasetEvent,
  hiveTable,
  kind,
  lifecycle,
  millis,
  owners,
  runOf,
  schema,
  table,
  uuid,
} from './events.fixture.js';
import { expiryPlan } from './merge/plans.js';

const A = 'urn:li:dataset:(urn:li:dataPlatform:postgres,a,PROD)';
const FLOW = 'urn:li:dataFlow:(openlineage,load,etl)';
const JOB = `urn:li:dataJob:(${FLOW},load)`;
const runUrn = (label) => `urn:li:dataProcessInstance:${uuid(label)}`;
const run = runOf('run', 'load');
const upsert = (urn, aspectName, value, runId = undefined) => ({
  urn,
  aspectName,
  value,
  changeType: 'UPSERT',
  systemMetadata: { runId },
});
const ownersOf = (catalog, urn) =>
  catalog
    .value(urn, 'ownership')
    .owners.map(({ owner }) => owner.split(':').at(-1))
    .sort();
const ownership = (...names) => ({
  owners: names.map((name) => ({ owner: `urn:li:corpuser:${name}`, type: 'TECHNICAL_OWNER' })),
});

describe('a bad event', () => {
  const good = run('START', 1);
  it.each([
    [[], 'an event must be a JSON object'],
    [{ ...good, eventTime: undefined }, 'eventTime: missing'],
    [{ ...good, eventTime: '2026-02-30T00:00:00Z' }, 'eventTime: must be an ISO time'],
    [{ ...good, eventTime: 'yesterday' }, 'eventTime: must be an ISO time'],
    [{ ...good, eventType: 'DONE' }, 'eventType: '],
    [{ ...good, run: {} }, 'run.runId: missing'],
    [{ ...good, run: undefined }, 'run: missing'],
    [{ ...good, job: undefined }, 'job: missing'],
    [{ ...good, job: { namespace: 'etl', name: ' ' } }, 'job.name: must not be empty'],
    [{ ...good, job: { namespace: 'e\0', name: 'a' } }, 'job.namespace: must not hold a NUL'],
    [{ ...good, inputs: {} }, 'inputs: '],
    [{ ...good, outputs: [table('a'), { name: 'b' }] }, 'outputs[1].namespace: missing'],
    [{ ...good, outputs: [table('a', { schema: { fields: 'id' } })] }, 'outputs[0].facets.schema.fields: '],
    [{ ...good, inputs: [table('a')], outputs: [table('x'.repeat(3000))] }, 'outputs[0].name: '],
  ])('%# is refused whole, by its field', async (event, cause) => {
    const catalog = new MemoryCatalog();
    expect(await catalog.try([event])).toEqual([expect.stringContaining(`invalid: ${cause}`)]);
    expect(catalog.head).toBe(0);
  });

  it('is one that gives a plain run id to a second job', async () => {
    const ends = await new MemoryCatalog().try(
      ['one', 'two'].map((name) => ({ ...runOf('', name)('START', 1), run: { runId: '1' } })),
    );
    expect(ends).toEqual(['applied', expect.stringContaining('conflict: run.runId')]);
  });

  it('is one that meets a state which is not the intake’s own', async () => {
    const catalog = new MemoryCatalog();
    await catalog.propose([upsert(A, 'openLineageState', { timestampMillis: 0, state: '[' })]);
    expect(await catalog.try([datasetEvent(1, table('a'))])).toEqual([expect.stringContaining('cannot be merged')]);
  });
});

it.each([
  ['2026-03-01T00:00:01', 1000],
  ['2026-03-01T01:00:01.5+01:00', 1500],
  ['2026-03-01 00:00:01.123456789Z', 1123],
  ['2026-02-28T19:00:01-0500', 1000],
])('reads the time %s', async (eventTime, offset) => {
  const catalog = await new MemoryCatalog().send({ ...run('START', 0), eventTime });
  expect(catalog.value(runUrn('run'), 'runSummary').startedAt).toBe(millis(0) + offset);
});

it('accepts facets that it does not know, and stores none of them', async () => {
  const unknown = { settings: { password: 'hunter2' }, documentation: null };
  const catalog = await new MemoryCatalog().send(
    run('COMPLETE', 1, { facets: unknown, runFacets: unknown, outputs: [table('a', unknown)] }),
  );
  expect(catalog.edges).toEqual(['load > postgres:a']);
  expect(JSON.stringify([...catalog.slots.values()])).not.toContain('hunter2');
});

describe('a run', () => {
  it('has its state, duration, error and parent, and a late START does not reopen it', async () => {
    const runFacets = { ...childOf('parent', 'all'), errorMessage: { message: 'disk full', stackTrace: 'at …' } };
    const catalog = await new MemoryCatalog().send(
      run('FAIL', 5, { runFacets, outputs: [table('a')] }),
      run('START', 2),
      run('START', 9),
    );
    const urn = runUrn('run');
    expect(catalog.value(urn, 'runSummary')).toEqual({
      state: 'FAILED',
      job: JOB,
      flow: FLOW,
      startedAt: millis(2),
      endedAt: millis(5),
      lastEventAt: millis(9),
      error: 'disk full',
    });
    expect(catalog.all('dataProcessInstanceRunEvent').map(({ value }) => value)).toMatchObject([
      { status: 'STARTED', timestampMillis: millis(2) },
      { status: 'COMPLETE', result: { type: 'FAILURE' }, durationMillis: 3000 },
    ]);
    expect(catalog.value(urn, 'dataProcessInstanceRelationships')).toMatchObject({
      parentTemplate: JOB,
      parentInstance: runUrn('parent'),
    });
    expect(catalog.value(JOB, 'lastRunResult')).toEqual({ state: 'FAILED' });
    expect(catalog.all('operation')).toEqual([]);
  });

  it('keeps its own datasets after its job has lost them', async () => {
    const catalog = await new MemoryCatalog().send(
      run('COMPLETE', 1, { outputs: [table('a')] }),
      runOf('next', 'load')('COMPLETE', 2, { outputs: [table('b')] }),
    );
    expect(catalog.edges).toEqual(['load > postgres:b']);
    expect(catalog.value(runUrn('run'), 'dataProcessInstanceOutput')).toEqual({ outputs: [A] });
  });

  it('of a DAG belongs to its flow, and makes no job', async () => {
    const catalog = await new MemoryCatalog().send(
      runOf('dag', 'daily', { facets: { ...kind('AIRFLOW', 'DAG'), ...owners('team:data', '***') } })('ABORT', 1),
    );
    const flow = 'urn:li:dataFlow:(airflow,daily,prod)';
    expect(catalog.urns('dataJob')).toEqual([]);
    expect(catalog.value(flow, 'lastRunResult')).toEqual({ state: 'ABORTED' });
    expect(catalog.value(flow, 'ownership').owners).toEqual([
      { owner: 'urn:li:corpGroup:data', type: 'TECHNICAL_OWNER' },
    ]);
  });

  it('expires unless its job’s edges may rest on it', async () => {
    const labels = ['1', '2', '3', '4', '5'];
    const catalog = await new MemoryCatalog().send(
      ...labels.map((label) => runOf(label, 'load')('COMPLETE', +label, { inputs: [table(label)] })),
    );
    const ends = await catalog.propose(
      labels.map(runUrn).map((urn) => ({ urn, changeType: 'UPSERT', plan: expiryPlan(urn) })),
    );
    expect(ends).toEqual(['applied', 'applied', 'unchanged', 'unchanged', 'unchanged']);
    await catalog.send(run('START', 6, { inputs: [table('a')] }));
    expect(catalog.edges).toEqual(['postgres:5 > load', 'postgres:a > load']);
  });

  it('that fails a hundred times keeps the edges of the last success, in a state that stops growing', async () => {
    const failures = (from) =>
      [...Array(50).keys()].map((n) => runOf(`${from + n}`, 'load')('FAIL', from + n, { inputs: [table('b')] }));
    const catalog = await new MemoryCatalog().send(run('COMPLETE', 1, { inputs: [table('a')] }), ...failures(100));
    const { length } = catalog.value(JOB, 'openLineageState').state;
    await catalog.send(...failures(200));
    expect(catalog.value(JOB, 'openLineageState').state).toHaveLength(length);
    expect(catalog.edges).toEqual(['postgres:a > load', 'postgres:b > load']);
  });
});

describe('beside connectors and people', () => {
  const connectors = {
    schemaName: 'a',
    platform: 'urn:li:dataPlatform:postgres',
    version: 0,
    hash: '',
    platformSchema: { 'com.linkedin.schema.MySqlDDL': { tableSchema: '' } },
    fields: [],
  };
  const described = (second) =>
    datasetEvent(second, table('a', { ...schema('id'), documentation: { description: 'By an event.' } }));

  it('a schema and a description are written only where no connector has sent one', async () => {
    const catalog = await new MemoryCatalog().send(described(1));
    expect(catalog.value(A, 'schemaMetadata').fields).toMatchObject([{ fieldPath: 'id', nativeDataType: 'varchar' }]);
    expect(catalog.value(A, 'datasetProperties')).toEqual({ description: 'By an event.' });
    await catalog.propose([
      upsert(A, 'schemaMetadata', connectors, 'pg'),
      upsert(A, 'datasetProperties', { description: 'By a connector.' }, 'pg'),
    ]);
    await catalog.send(
      described(2),
      datasetEvent(3, table('a', { schema: { _deleted: true }, documentation: { _deleted: true } })),
    );
    expect(catalog.value(A, 'schemaMetadata')).toEqual(connectors);
    expect(catalog.value(A, 'datasetProperties')).toEqual({ description: 'By a connector.' });
  });

  it('nested fields get paths, and a repeated name does not refuse the event', async () => {
    const fields = [
      { name: 'id', type: 'bigint' },
      { name: 'id' },
      { name: 'to', type: 'struct', fields: [{ name: 'at', type: 'timestamp' }] },
    ];
    const catalog = await new MemoryCatalog().send(datasetEvent(1, table('a', { schema: { fields } })));
    expect(
      catalog
        .value(A, 'schemaMetadata')
        .fields.map(({ fieldPath, type }) => `${fieldPath} ${Object.keys(type.type)[0].split('.').at(-1)}`),
    ).toEqual(['id NumberType', 'to RecordType', 'to.at TimeType']);
  });

  it.each(['edits', 'sources'])(
    'owners come and go around the others’, and a person’s removal holds, keeping %s',
    async (keep) => {
      const catalog = new MemoryCatalog({ keep });
      const owned = (second, ...names) => catalog.send(datasetEvent(second, table('a', owners(...names))));
      await catalog.propose([upsert(A, 'ownership', ownership('connector'), 'pg')]);
      await owned(1, 'first', 'unwanted', 'connector');
      await catalog.propose([upsert(A, 'ownership', ownership('connector', 'first', 'person'))], { edit: true });
      await owned(2, 'second', 'unwanted');
      expect(ownersOf(catalog, A)).toEqual(['connector', 'person', 'second']);
    },
  );

  it('each namespace keeps its own owners when sources are kept', async () => {
    const from = (namespace, second) =>
      runOf(namespace, 'load', { namespace })('START', second, { inputs: [table('a', owners(namespace))] });
    const catalog = await new MemoryCatalog({ keep: 'sources' }).send(from('spark', 2), from('flink', 1));
    expect(ownersOf(catalog, A)).toEqual(['flink', 'spark']);
  });

  it('tags go on the dataset or its column, around what a person wrote there', async () => {
    const catalog = new MemoryCatalog();
    const column = { fieldPath: 'id', description: 'Mine.', globalTags: { tags: [{ tag: 'urn:li:tag:key' }] } };
    await catalog.propose([upsert(A, 'editableSchemaMetadata', { editableSchemaFieldInfo: [column] })], { edit: true });
    const tags = [
      { key: 'tier', value: '1' },
      { key: 'gold', value: 'true' },
      { key: 'pii', value: '', field: 'id' },
    ];
    await catalog.send(datasetEvent(1, table('a', { tags: { tags } })));
    expect(catalog.value(A, 'globalTags').tags).toEqual([{ tag: 'urn:li:tag:gold' }, { tag: 'urn:li:tag:tier:1' }]);
    expect(catalog.value(A, 'editableSchemaMetadata').editableSchemaFieldInfo[0].globalTags.tags).toEqual([
      { tag: 'urn:li:tag:key' },
      { tag: 'urn:li:tag:pii' },
    ]);
    await catalog.send(datasetEvent(2, table('a', { tags: { _deleted: true } })));
    expect(catalog.value(A, 'editableSchemaMetadata').editableSchemaFieldInfo).toEqual([column]);
  });

  it('a job keeps the name and the edges that DataHub’s plugin gave it', async () => {
    const catalog = new MemoryCatalog();
    const info = { name: 'Load', type: { string: 'COMMAND' } };
    await catalog.propose([
      upsert(JOB, 'dataJobInfo', info, 'plugin'),
      upsert(
        JOB,
        'dataJobInputOutput',
        { inputDatasets: [], outputDatasets: [], inputDatasetEdges: [{ destinationUrn: A }] },
        'plugin',
      ),
    ]);
    await catalog.send(
      run('COMPLETE', 1, { inputs: [table('a'), table('b')] }),
      runOf('next', 'load')('COMPLETE', 2, { inputs: [table('c')] }),
    );
    expect(catalog.value(JOB, 'dataJobInfo')).toEqual(info);
    expect(catalog.edges).toEqual(['postgres:a > load', 'postgres:c > load']);
  });

  it('what a person has removed stays removed', async () => {
    const catalog = new MemoryCatalog();
    await catalog.propose([upsert(A, 'status', { removed: true })]);
    await catalog.send(run('COMPLETE', 1, { outputs: [table('a', lifecycle('CREATE'))] }));
    expect(catalog.tables).toEqual(['postgres:a (removed)']);
  });

  it('a table names its path as a sibling', async () => {
    const catalog = await new MemoryCatalog().send(run('START', 1, { inputs: [hiveTable('t')] }));
    const [{ urn, value }] = catalog.all('siblings');
    expect([short(urn), value.primary, value.siblings.map(short)]).toEqual(['hive:db.t', true, ['s3:lake/t']]);
  });
});

it('turns quality facets into assertions, profiles and operations', async () => {
  const checked = (success) => ({
    dataQualityAssertions: { assertions: [{ assertion: 'unique', column: 'id', success }] },
  });
  const dataQualityMetrics = {
    rowCount: 10,
    bytes: -1,
    columnMetrics: { id: { nullCount: 1, distinctCount: 9, sum: 45, count: 9, min: 1 } },
  };
  const catalog = await new MemoryCatalog().send(
    run('COMPLETE', 1, { inputs: [table('a', {}, { inputFacets: { ...checked(true), dataQualityMetrics } })] }),
    runOf('next', 'load')('COMPLETE', 2, {
      inputs: [table('a', checked(false))],
      outputs: [table('b', {}, { outputFacets: { outputStatistics: { rowCount: 7 } } })],
    }),
  );
  expect(catalog.all('assertionInfo')).toMatchObject([
    { value: { description: 'unique on id', customAssertion: { entity: A } } },
  ]);
  expect(catalog.all('assertionRunEvent').map(({ value }) => value.result.type)).toEqual(['SUCCESS', 'FAILURE']);
  expect(catalog.value(A, 'datasetProfile')).toEqual({
    messageId: expect.any(String),
    timestampMillis: millis(1),
    rowCount: 10,
    fieldProfiles: [{ fieldPath: 'id', nullCount: 1, nullProportion: 0.1, uniqueCount: 9, min: '1', mean: '5' }],
  });
  expect(catalog.all('operation')).toMatchObject([{ value: { lastUpdatedTimestamp: millis(2), numAffectedRows: 7 } }]);
});

describe('like any write', () => {
  const event = run('COMPLETE', 1, { outputs: [table('a', owners('ana'))] });

  it('an event needs WRITE on all that it touches, even as a repeat', async () => {
    const catalog = await new MemoryCatalog().send(event);
    const grants = ['dataJob', 'dataFlow', 'dataProcessInstance'].map((type) => ({
      actions: ['WRITE'],
      type,
      name: '*',
    }));
    const ends = await catalog.try([event, run('OTHER', 0)], { principal: { ...ANONYMOUS, ...rightsOf(grants) } });
    expect(ends).toEqual([expect.stringMatching(/^forbidden: .*postgres,a,PROD/), 'applied']);
  });

  it('a grant by owner allows an event on what is owned, and refuses a repeat as it does a new table', async () => {
    const grants = [
      ...['dataJob', 'dataFlow', 'dataProcessInstance'].map((type) => ({ actions: ['WRITE'], type, name: '*' })),
      { actions: ['WRITE'], type: 'dataset', name: '*', owned: true },
    ];
    const as = (name) => ({ principal: { ...ANONYMOUS, ...rightsOf(grants, `urn:li:corpuser:${name}`) } });
    const catalog = await new MemoryCatalog().send(event);
    const onAbsent = await new MemoryCatalog().try([event], as('ben'));
    expect(onAbsent).toEqual([expect.stringMatching(/^forbidden: .*postgres,a,PROD/)]);
    expect([await catalog.try([event], as('ben')), await catalog.try([event], as('ana'))]).toEqual([
      onAbsent,
      ['unchanged'],
    ]);
  });

  it('a role that hides references follows a run, keeps a hidden owner, and may not name one', async () => {
    const grants = ['dataJob', 'dataFlow', 'dataProcessInstance', 'dataset'].map((type) => ({
      actions: ['READ', 'WRITE'],
      type,
      name: '*',
    }));
    const seesBen = { actions: ['READ'], type: 'corpuser', name: '*:ben' };
    const as = { principal: { ...ANONYMOUS, ...rightsOf([...grants, seesBen, { hideReferences: true }]) } };
    const catalog = await new MemoryCatalog().send(event);
    const next = runOf('next', 'load');
    const owning = (eventType, second, name) => next(eventType, second, { outputs: [table('a', owners(name))] });
    const events = [owning('START', 2, 'ben'), owning('COMPLETE', 3, 'ben')];
    expect(await catalog.try(events, as)).toEqual(['applied', 'applied']);
    expect(catalog.value(A, 'ownership').owners.map(({ owner }) => owner)).toEqual([
      'urn:li:corpuser:ana',
      'urn:li:corpuser:ben',
    ]);
    for (const name of ['ana', 'nobody'])
      expect(await catalog.try([owning('COMPLETE', 4, name)], as)).toEqual([
        expect.stringContaining(`forbidden: ownership: it names "urn:li:corpuser:${name}"`),
      ]);
  });

  it.each([
    ['onRequest', ({ value }) => Promise.resolve(value.owners.length < 2 ? 'needs two owners' : undefined)],
    ['preCommit', ({ value }) => (value.owners.length < 2 ? 'needs two owners' : undefined)],
  ])('an event is refused whole by a validator’s %s', async (hook, judge) => {
    const entry = {
      kind: 'validator',
      name: 'two',
      registryId: 'test',
      operations: ['*'],
      targets: [{ entityName: '*', aspectName: 'ownership' }],
      options: {},
    };
    const catalog = new MemoryCatalog({ plugins: [{ entry, code: { [hook]: judge } }] });
    expect(await catalog.try([event])).toEqual([expect.stringContaining('needs two owners')]);
    expect(catalog.head).toBe(0);
  });
});
