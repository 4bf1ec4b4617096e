import assert from 'node:assert/strict';
import { query } from '../test/support/postgres.js';
import { Rig } from './rig.js';
import { batchBodies, ingestRate, unchangedRate, type Figures } from './writes.js';

/** Three runs that send the same catalog. With another checkout, each figure is also given as a multiple of that one's. */
export async function measureNightly(count: number, against: string | undefined): Promise<Figures> {
  const ours = await threeRuns(count, '.');
  const theirs = against === undefined ? {} : await threeRuns(count, against);
  const ratios = Object.entries(theirs).map(
    ([name, value]) => [`${name}VsOther`, (ours[name] ?? NaN) / value] as const,
  );
  return { ...ours, ...Object.fromEntries(ratios) };
}

function threeRuns(count: number, checkout: string): Promise<Figures> {
  return Rig.with(async (rig) => {
    const database = await rig.database();
    const coordinator = await rig.cadastreIn(checkout, 'coordinator', '--database-url', database);
    const run = async (name: string, night: number, send: typeof ingestRate): Promise<Figures> => {
      const bodies = batchBodies(count, night);
      const before = coordinator.cpuSeconds();
      const rate = await send(coordinator, bodies, count);
      return { [`${name}Rate`]: rate, [`${name}CpuSeconds`]: coordinator.cpuSeconds() - before };
    };
    const first = await run('firstRun', 1, ingestRate);
    const second = await run('secondRun', 2, unchangedRate);
    const rows = await rowVersions(database);
    const third = await run('thirdRun', 3, unchangedRate);
    assert.deepEqual(await rowVersions(database), rows, 'a third identical run wrote to the database');
    return { ...first, ...second, ...third };
  });
}

/** For each table, its rows and the last transaction that wrote one. An insert, an update and a delete all change that. */
async function rowVersions(database: string): Promise<Record<string, unknown>> {
  const tables = await query<{ name: string }>(
    database,
    'SELECT quote_ident(tablename) AS name FROM pg_tables WHERE schemaname = current_schema()',
  );
  const versions: Record<string, unknown> = {};
  for (const { name } of tables)
    versions[name] = await query(database, `SELECT count(*), max(xmin::text::bigint) FROM ${name}`);
  return versions;
}
