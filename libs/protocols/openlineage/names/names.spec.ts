import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { partsOf } from '#base/urn';
import { short } from '../catalog.fixture.js';
import { nameOf, namesOf } from './dataset-names.js';
import { jobNameOf } from './job-names.js';
import { mappingOf, readMapping } from './mapping.js';

const plain = mappingOf([]);

it.each([
  ['postgres://db:5432', 'shop.public.Orders', 'postgres:shop.public.Orders'],
  ['postgresql://db', 'a (b), c', 'postgres:a %28b%29%2C c'],
  ['mysql://db:3306', 'shop.orders', 'mysql:shop.orders'],
  ['snowflake://acme-eu', 'SHOP.RAW."Orders"', 'snowflake:shop.raw.orders'],
  ['redshift://main.eu-west-1:5439', 'dev.public.Orders', 'redshift:dev.public.orders'],
  ['bigquery', 'p.d.events_20240101', 'bigquery:p.d.events'],
  ['bigquery', 'p.d.events_*', 'bigquery:p.d.events'],
  ['bigquery', 'p.d.Events@1700000000', 'bigquery:p.d.Events'],
  ['bigquery', 'p.d.sales_2024', 'bigquery:p.d.sales_2024'],
  ['hive://meta:9083', 'db.t', 'hive:db.t'],
  ['arn:aws:glue:eu-west-1:1', 'table/db/t', 'glue:db.t'],
  ['aws:glue:eu-west-1:1', 'db.t', 'glue:db.t'],
  ['awsathena://athena.eu-west-1.amazonaws.com', 'awsdatacatalog.db.t', 'athena:db.t'],
  ['sqlserver://db:1433', 'Shop.dbo.T', 'mssql:Shop.dbo.T'],
  ['kafka://broker:9092', 'orders', 'kafka:orders'],
  ['s3a://lake', '/a b/c/', 's3:lake/a b/c'],
  ['s3://lake', '/', 's3:lake'],
  ['gs://lake', 'a/c', 'gcs:lake/a/c'],
  ['abfss://box@acme.dfs.core.windows.net', '/a', 'abs:box/a'],
  ['hdfs://node:8020', '/a', 'hdfs:node:8020/a'],
  ['file', '/tmp/a', 'file:tmp/a'],
  ['ClickHouse://db:8123', 'db.T', 'clickhouse:db.T'],
  ['inhouse', 'T', 'inhouse:T'],
])('names %s %s', (namespace, name, expected) => {
  expect(short(nameOf({ namespace, name }, plain).urn)).toBe(expected);
});

describe('a symlink', () => {
  const linked = (namespaces, facets = {}, mapping = plain) => {
    const identifiers = namespaces.map((namespace) => ({ namespace, name: 'db.t', type: 'TABLE' }));
    const { urn, paths } = namesOf(
      { namespace: 's3://lake', name: 't', facets: { symlinks: { identifiers }, ...facets } },
      mapping,
    );
    return [urn, ...paths].map(short);
  };

  it.each([
    [['hive://meta'], {}, 'hive:db.t'],
    [['hdfs://node/warehouse'], {}, 'hive:db.t'],
    [['file:/tmp/warehouse'], {}, 'hive:db.t'],
    [['hive://meta', 'arn:aws:glue:eu-west-1:1'], { catalog: { framework: 'iceberg' } }, 'glue:db.t'],
    [['http://rest:8181'], { catalog: { framework: 'iceberg' } }, 'iceberg:db.t'],
  ])('to %j with %j wins over the path', (namespaces, facets, expected) => {
    expect(linked(namespaces, facets)).toEqual([expected, 's3:lake/t']);
  });

  it("does not give a table its storage's instance", () => {
    const mapping = mappingOf([{ match: 's3://*', instance: 'store', tables: { instance: 'meta' } }]);
    expect(linked(['s3://lake/warehouse'], {}, mapping)).toEqual(['hive:meta.db.t', 's3:store.lake/t']);
  });
});

it.each([
  [{ name: 'dag.task', producer: 'https://github.com/apache/airflow/tree/x' }, 'airflow,dag,prod', 'task'],
  [{ name: 'a.b.group.task', integration: 'AIRFLOW', parent: 'a.b' }, 'airflow,a.b,prod', 'group.task'],
  [{ name: 'a.b.task', integration: 'AIRFLOW', kind: 'TASK', parent: 'a.b', root: 'a' }, 'airflow,a.b,prod', 'task'],
  [{ name: 'a.b', integration: 'AIRFLOW', kind: 'DAG' }, 'airflow,a.b,prod', undefined],
  [{ name: 'app.insert.t', engine: 'Spark', parent: 'dag.task' }, 'spark,app,ns', 'app.insert.t'],
  [{ name: 'app', integration: 'SPARK', kind: 'APPLICATION' }, 'spark,app,ns', undefined],
  [
    { name: 'db.marts.shop.orders.build.run', integration: 'DBT' },
    'dbt,dbt-run-shop,ns',
    'db.marts.shop.orders.build.run',
  ],
  [
    { name: 'model.shop.orders.sql.1', integration: 'DBT', kind: 'SQL', parent: 'model.shop.orders' },
    'dbt,dbt-run-shop,ns',
    'model.shop.orders.sql.1',
  ],
  [{ name: 'load (eu)' }, 'openlineage,load %28eu%29,ns', 'load %28eu%29'],
])('places the job %j', (identity, flow, job) => {
  const name = jobNameOf({ namespace: 'ns', producer: 'unknown', ...identity }, plain);
  expect([partsOf(name.flow.urn).join(), name.isFlow ? undefined : short(name.job.urn)]).toEqual([flow, job]);
});

describe('the mapping file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'cadastre-mapping-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const read = (text) => {
    writeFileSync(join(folder, 'mapping.yml'), text);
    return readMapping(join(folder, 'mapping.yml'));
  };

  it('gives a namespace its platform, instance, environment, case and paths', () => {
    const mapping = read(`namespaces:
      - { match: 'spark://thrift*', platform: hive, instance: Lake, env: dev, case: lower }
      - { match: 'snowflake://*', case: keep }
      - { match: 's3*', paths: ['s3://lake/events/{table}/{day}/*.parquet', 'lake/logs'] }
      - { match: airflow, instance: eu, env: QA }
      - { match: '*', env: TEST }`);
    const keyOf = (namespace, name) =>
      partsOf(nameOf({ namespace, name }, mapping).urn)
        .join()
        .replace(/^.*?m:/, '');
    expect(keyOf('SPARK://thrift:10000', 'DB.T')).toBe('hive,Lake.db.t,DEV');
    expect(keyOf('snowflake://acme', 'A.B.C')).toBe('snowflake,A.B.C,PROD');
    expect(keyOf('s3a://lake', 'events/clicks/day=1/0.parquet')).toBe('s3,lake/events/clicks,PROD');
    expect(keyOf('s3://lake', 'logs/2026')).toBe('s3,lake/logs,PROD');
    expect(keyOf('s3://lake', 'logs2/2026')).toBe('s3,lake/logs2/2026,PROD');
    expect(keyOf('mysql://db', 'a.b')).toBe('mysql,a.b,TEST');
    const { flow } = jobNameOf(
      { namespace: 'airflow', name: 'dag.task', producer: '', integration: 'AIRFLOW' },
      mapping,
    );
    expect(flow.urn).toBe('urn:li:dataFlow:(airflow,eu.dag,qa)');
  });

  it.each([
    ['namespaces: [{ match: a, env: live }]', 'namespaces[0].env: '],
    ['namespaces: [{ match: a, instanse: b }]', 'instanse'],
    ['', 'the file: '],
    ['namespaces: [', 'line 1'],
  ])('refuses %j', (text, cause) => {
    expect(() => read(text)).toThrow(cause);
  });
});
