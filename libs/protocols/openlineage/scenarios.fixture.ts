import {
  childOf,
  columns,
  datasetEvent,
  fieldOf,
  hiveTable,
  jobEvent,
  kind,
  lifecycle,
  owners,
  path,
  runOf,
  schema,
  table,
} from './events.fixture.js';

const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => table(name));
const load = (label, options = {}) => runOf(label, 'load', options);
const spark = (label, name) =>
  runOf(label, `app.${name}`, { facets: kind('SPARK', 'SQL_JOB'), runFacets: childOf('app', 'app') });
const exact = (...inputs) => ({ lineage: { inputs: inputs.map((input) => ({ type: 'DATASET', ...input })) } });

/** Each has its events in the order of their times, and what they must come to. Lists that are left out must be empty. */
export const SCENARIOS = {
  'an Airflow DAG whose STARTs name no datasets'() {
    const dag = runOf('dag', 'shop.daily', { facets: kind('AIRFLOW', 'DAG') });
    const task = runOf('task', 'shop.daily.group.copy', {
      facets: kind('AIRFLOW', 'TASK'),
      runFacets: childOf('dag', 'shop.daily'),
    });
    const source = { namespace: 'snowflake://acme', name: 'SHOP.RAW.ORDERS' };
    const target = {
      namespace: 'gs://exports',
      name: 'orders.csv',
      facets: { ...schema('id'), ...columns({ id: [fieldOf(source, 'ID')] }) },
    };
    return {
      events: [
        dag('START', 1, { facets: owners('team:data') }),
        task('START', 2, { runFacets: { processing_engine: { name: 'Airflow' } }, inputs: [], outputs: [] }),
        task('COMPLETE', 3, { inputs: [source], outputs: [target] }),
        dag('COMPLETE', 4),
      ],
      jobs: ['urn:li:dataJob:(urn:li:dataFlow:(airflow,shop.daily,prod),group.copy)'],
      tables: ['gcs:exports/orders.csv', 'snowflake:shop.raw.orders'],
      edges: ['group.copy > gcs:exports/orders.csv', 'snowflake:shop.raw.orders > group.copy'],
      columnEdges: ['snowflake:shop.raw.orders/id > gcs:exports/orders.csv/id'],
    };
  },

  'a dbt model and its tests'() {
    const options = (type) => ({ facets: kind('DBT', type), runFacets: childOf('dbt', 'dbt-run-shop') });
    const [model, test] = [
      runOf('model', 'db.marts.shop.b', options('MODEL')),
      runOf('test', 'db.marts.shop.b.test', options('TEST')),
    ];
    const run = runOf('dbt', 'dbt-run-shop', { facets: kind('DBT', 'JOB') });
    const assertions = [{ assertion: 'unique', column: 'id', success: false }];
    return {
      events: [
        run('START', 1),
        model('START', 2, { inputs: [a], outputs: [b], facets: { sql: { query: 'select 1' } } }),
        model('COMPLETE', 3, {
          inputs: [a],
          outputs: [table('b', {}, { outputFacets: { outputStatistics: { rowCount: 2 } } })],
        }),
        test('START', 4, { inputs: [b] }),
        test('FAIL', 5, { inputs: [table('b', {}, { inputFacets: { dataQualityAssertions: { assertions } } })] }),
        run('FAIL', 6),
      ],
      jobs: ['db.marts.shop.b', 'db.marts.shop.b.test'].map(
        (name) => `urn:li:dataJob:(urn:li:dataFlow:(dbt,dbt-run-shop,etl),${name})`,
      ),
      tables: ['postgres:a', 'postgres:b'],
      edges: ['db.marts.shop.b > postgres:b', 'postgres:a > db.marts.shop.b', 'postgres:b > db.marts.shop.b.test'],
    };
  },

  'a Spark run whose events each tell a part'() {
    const run = spark('insert', 'insert');
    const traced = columns({ total: [fieldOf(path('sales'), 'amount')] }, [fieldOf(path('sales'), 'day')]);
    return {
      events: [
        run('START', 1, { inputs: [hiveTable('sales')], outputs: [hiveTable('totals', schema('old'))] }),
        run('RUNNING', 2, {
          outputs: [
            hiveTable(
              'totals',
              { ...schema('total', 'rank'), ...traced },
              { outputFacets: { outputStatistics: { rowCount: 5 } } },
            ),
          ],
        }),
        run('COMPLETE', 3),
        run('COMPLETE', 4, { inputs: [], outputs: [] }),
      ],
      tables: ['hive:db.sales', 'hive:db.totals'],
      edges: ['app.insert > hive:db.totals', 'hive:db.sales > app.insert'],
      columnEdges: [
        'hive:db.sales/amount > hive:db.totals/total',
        'hive:db.sales/day > hive:db.totals/rank',
        'hive:db.sales/day > hive:db.totals/total',
      ],
    };
  },

  'a Flink stream that never ends'() {
    const run = runOf('stream', 'enrich', { facets: kind('FLINK', 'JOB', { processingType: 'STREAMING' }) });
    const namespace = 'kafka://broker:9092';
    const topic = (name) => ({
      namespace,
      name,
      facets: { symlinks: { identifiers: [{ namespace, name: `sql.${name}`, type: 'TABLE' }] } },
    });
    return {
      events: [
        run('START', 1, { inputs: [topic('in')], outputs: [topic('out')] }),
        run('RUNNING', 2),
        run('RUNNING', 3),
      ],
      tables: ['kafka:in', 'kafka:out'],
      edges: ['enrich > kafka:out', 'kafka:in > enrich'],
    };
  },

  'a stream of complete snapshots'() {
    const run = load('stream', {
      facets: kind('FLINK', 'JOB', { emissionPattern: { eventContentMode: 'COMPLETE_SNAPSHOT' } }),
    });
    return {
      events: [run('RUNNING', 1, { inputs: [a, b], outputs: [d] }), run('RUNNING', 2, { inputs: [c], outputs: [d] })],
      tables: ['postgres:a', 'postgres:b', 'postgres:c', 'postgres:d'],
      edges: ['load > postgres:d', 'postgres:c > load'],
    };
  },

  'runs that change their inputs, fail, or name nothing'() {
    const traced = (input) => [table('d', columns({ id: [fieldOf(input, 'id')] }))];
    return {
      events: [
        ...[1, 2, 3].map((second) => load(`old ${second}`)('COMPLETE', second, { inputs: [a], outputs: traced(a) })),
        load('new')('START', 4, { inputs: [b], outputs: traced(b) }),
        load('new')('COMPLETE', 5),
        load('failed')('FAIL', 6, { inputs: [c], outputs: traced(c) }),
        load('empty')('COMPLETE', 7, { inputs: [], outputs: [] }),
      ],
      tables: ['postgres:a', 'postgres:b', 'postgres:c', 'postgres:d'],
      edges: ['load > postgres:d', 'postgres:b > load', 'postgres:c > load'],
      columnEdges: ['postgres:b/id > postgres:d/id', 'postgres:c/id > postgres:d/id'],
    };
  },

  'a run that completes and then fails'() {
    return {
      events: [
        load('good')('COMPLETE', 1, { inputs: [a] }),
        load('bad')('COMPLETE', 2, { inputs: [b] }),
        load('bad')('FAIL', 3),
      ],
      tables: ['postgres:a', 'postgres:b'],
      edges: ['postgres:a > load', 'postgres:b > load'],
    };
  },

  'an old run that is heard of again after a newer one'() {
    return {
      events: [
        load('old')('COMPLETE', 1, { inputs: [a] }),
        load('new')('COMPLETE', 2, { inputs: [b] }),
        load('old')('OTHER', 3),
        load('old')('START', 4),
      ],
      tables: ['postgres:a', 'postgres:b'],
      edges: ['postgres:b > load'],
    };
  },

  'declared lineage among runs'() {
    return {
      events: [
        jobEvent('load', 1, { inputs: [d] }),
        load('first')('COMPLETE', 2, { inputs: [a] }),
        jobEvent('load', 3, { inputs: [b] }),
        load('second')('START', 4, { inputs: [c] }),
        jobEvent('load', 5, { facets: { documentation: { description: 'Loads.' } } }),
      ],
      tables: ['postgres:a', 'postgres:b', 'postgres:c', 'postgres:d'],
      edges: ['postgres:b > load', 'postgres:c > load'],
    };
  },

  'tables that are dropped, and one created again'() {
    const dropping = (name) => ({ outputs: [hiveTable(name, { ...lifecycle('DROP'), ...schema() })] });
    return {
      events: [
        spark('drop 1', 'drop')('COMPLETE', 1, dropping('back')),
        spark('drop 2', 'drop')('START', 2, dropping('gone')),
        spark('drop 2', 'drop')('COMPLETE', 3),
        spark('drop 3', 'drop')('START', 4, dropping('spared')),
        spark('drop 3', 'drop')('FAIL', 5, dropping('spared')),
        spark('create', 'create')('COMPLETE', 6, { outputs: [hiveTable('back', lifecycle('CREATE'))] }),
        spark('read', 'read')('COMPLETE', 7, { inputs: [hiveTable('gone')] }),
      ],
      tables: ['hive:db.back', 'hive:db.gone (removed)', 'hive:db.spared'],
      edges: [
        'app.create > hive:db.back',
        'app.drop > hive:db.gone',
        'app.drop > hive:db.spared',
        'hive:db.gone > app.read',
      ],
    };
  },

  'a table that is renamed by its path'() {
    return {
      events: [
        spark('create', 'create')('COMPLETE', 1, { outputs: [hiveTable('old', lifecycle('CREATE'))] }),
        spark('rename', 'rename')('COMPLETE', 2, { outputs: [hiveTable('new', lifecycle('RENAME', path('old')))] }),
      ],
      tables: ['hive:db.new', 'hive:db.old (removed)', 's3:lake/old (removed)'],
      edges: ['app.create > hive:db.old', 'app.rename > hive:db.new', 's3:lake/old > hive:db.new'],
    };
  },

  'a run that renames two tables to one name, and then alters it'() {
    const changed = (...change) => ({ outputs: [table('c', lifecycle(...change))] });
    return {
      events: [
        load('run')('RUNNING', 1, changed('RENAME', a)),
        load('run')('RUNNING', 2, changed('RENAME', b)),
        load('run')('COMPLETE', 3, changed('ALTER')),
      ],
      tables: ['postgres:a (removed)', 'postgres:b (removed)', 'postgres:c'],
      edges: ['load > postgres:c', 'postgres:a > postgres:c', 'postgres:b > postgres:c'],
    };
  },

  'a path that is learnt to be a table'() {
    const location = { symlinks: { identifiers: [{ ...path('sales'), type: 'LOCATION' }] } };
    return {
      events: [
        load('read')('COMPLETE', 1, {
          inputs: [path('sales')],
          outputs: [table('b', columns({ id: [fieldOf(path('sales'), 'id')] }))],
        }),
        runOf('query', 'query')('COMPLETE', 2, {
          outputs: [{ namespace: 'hive://meta:9083', name: 'db.sales', facets: location }],
        }),
      ],
      tables: ['hive:db.sales', 'postgres:b', 's3:lake/sales'],
      edges: ['hive:db.sales > load', 'load > postgres:b', 'query > hive:db.sales'],
      columnEdges: ['hive:db.sales/id > postgres:b/id'],
    };
  },

  'a run that names its integration only when it starts'() {
    return {
      events: [
        load('run')('START', 1, { facets: kind('DAGSTER', 'OP') }),
        load('run')('COMPLETE', 2, { inputs: [a], facets: owners('ana') }),
      ],
      jobs: ['urn:li:dataJob:(urn:li:dataFlow:(dagster,load,etl),load)'],
      tables: ['postgres:a'],
      edges: ['postgres:a > load'],
    };
  },

  'exact lineage'() {
    const entries = [{ type: 'DATASET', ...d, fields: { id: { inputs: [{ type: 'DATASET', ...fieldOf(b, 'id') }] } } }];
    const outranked = columns({ id: [fieldOf(b, 'wrong')] });
    return {
      events: [
        load('run')('START', 1, { inputs: [a, b], outputs: [c, d] }),
        load('run')('COMPLETE', 2, {
          outputs: [table('c', { ...exact(a), ...outranked })],
          facets: { lineage: { entries } },
        }),
      ],
      tables: ['postgres:a', 'postgres:b', 'postgres:c', 'postgres:d'],
      edges: ['load > postgres:c', 'load > postgres:d', 'postgres:a > postgres:c', 'postgres:b > postgres:d'],
      columnEdges: ['postgres:b/id > postgres:d/id'],
    };
  },

  'facets that are replaced and deleted'() {
    const tags = (...all) => ({ tags: { tags: all } });
    const deleted = { _deleted: true };
    const everything = {
      ...schema('id'),
      ...owners('ana'),
      ...tags({ key: 'pii', field: 'id' }, { key: 'tier', value: '1' }),
      documentation: { description: 'A.' },
      ...exact(c),
    };
    return {
      events: [
        datasetEvent(1, table('a', everything)),
        datasetEvent(1, table('b', everything)),
        datasetEvent(
          2,
          table('a', { schema: deleted, ownership: deleted, tags: deleted, documentation: deleted, lineage: deleted }),
        ),
        datasetEvent(
          2,
          table('b', { ...schema('id', 'name'), ...owners('bo', 'ana'), ...tags({ key: 'pii', field: 'name' }) }),
        ),
        datasetEvent(2, table('b', schema('tied'))),
      ],
      tables: ['postgres:a', 'postgres:b'],
      edges: ['postgres:c > postgres:b'],
    };
  },
};
