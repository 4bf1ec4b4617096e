import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dbt } from './datahub.js';
import { dbtOl } from './openlineage.js';
import { createDatabase } from './postgres.js';
import { datasetUrn, ROOT, scratchFolder } from './server.js';

/**
 * A Postgres warehouse with two raw tables, the three models that dbt builds of them, and `bi.receipts`, a view on
 * `fct_orders` that dbt knows nothing of.
 */
export async function buildWarehouse() {
  const database = await createDatabase();
  const project = scratchFolder();
  cpSync(join(ROOT, 'test/fixtures/dbt-shop'), project, { recursive: true });
  await database.query(readFileSync(join(project, 'raw.sql'), 'utf8'));

  const { host, port, username, pathname } = new URL(database.url);
  const name = pathname.slice(1);
  const env = { PGPORT: port, PGUSER: username, PGDATABASE: name, DBT_PROJECT_DIR: project, DBT_PROFILES_DIR: project };
  const target = (file: string) => join(project, 'target', file);
  const eventsFile = join(project, 'events.ndjson');
  await dbtOl(['run', '--project-dir', project, '--profiles-dir', project], eventsFile, { env });
  await dbtOl(['test', '--project-dir', project, '--profiles-dir', project], eventsFile, { env, mayFail: true });
  cpSync(target('run_results.json'), target('test_results.json'));
  await dbt(['docs', 'generate'], { env });
  await database.query('CREATE SCHEMA bi; CREATE VIEW bi.receipts AS SELECT order_id, email FROM marts.fct_orders');

  return {
    database,
    /** The dbt project's folder, and the variables that dbt needs to run it. */
    dbt: { project, env },
    /** The OpenLineage events of building and testing it. */
    eventsFile,
    urnOf: (table: string, platform = 'postgres') => datasetUrn(`${name}.${table}`, platform),
    /** The `source` of each connector's recipe. */
    sources: {
      postgres: {
        type: 'postgres',
        config: { host_port: host, username, database: name, profiling: { enabled: true } },
      },
      dbt: {
        type: 'dbt',
        config: {
          manifest_path: target('manifest.json'),
          catalog_path: target('catalog.json'),
          run_results_paths: [target('test_results.json')],
          target_platform: 'postgres',
        },
      },
    },
    async remove() {
      await database.drop();
      rmSync(project, { recursive: true });
    },
  };
}
