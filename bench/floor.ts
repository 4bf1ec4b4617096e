import assert from 'node:assert/strict';
import pg from 'pg';
import { textArray } from '#storage/postgres';
import { aspects, SYSTEM_METADATA, type Aspect } from './catalog.js';
import { Rig } from './rig.js';
import { percentile, timeEach } from './timing.js';
import type { Figures } from './writes.js';

const ROWS_A_STATEMENT = 1000;

const TABLES = `
  CREATE TABLE log (sequence bigint PRIMARY KEY, urn text COLLATE "C", aspect text COLLATE "C", value text COMPRESSION lz4, metadata text);
  CREATE TABLE current (urn text COLLATE "C", aspect text COLLATE "C", sequence bigint, PRIMARY KEY (urn, aspect))`;

const APPEND = `
  WITH appended AS (
    INSERT INTO log SELECT generate_series($1::bigint + 1, $1 + cardinality($2::text[])), unnest($2), unnest($3::text[]), unnest($4::text[]), $5::text
    RETURNING urn, aspect, sequence
  )
  INSERT INTO current SELECT * FROM appended ON CONFLICT (urn, aspect) DO UPDATE SET sequence = excluded.sequence`;

/** The least that storing the catalog can cost: one connection, no HTTP, no checks, each value once, and primary keys only. */
export function measureFloor(count: number): Promise<Figures> {
  return Rig.with(async (rig) => {
    const groups = [...aspects(count, ROWS_A_STATEMENT)];
    const batchMs = await commitTimes(await rig.database(), groups);
    const singleMs = await commitTimes(await rig.database(), [...aspects(2000, 1)]);
    return {
      floorRate: (count * 1000) / batchMs.reduce((sum, each) => sum + each),
      floorOneRowMs: percentile(singleMs, 50),
      meanAspectBytes: groups.flat().reduce((sum, { value }) => sum + value.length, 0) / count,
    };
  });
}

/** Each group is one prepared statement, whose parameters are encoded before the clock starts. */
async function commitTimes(databaseUrl: string, groups: readonly Aspect[][]): Promise<number[]> {
  let rows = 0;
  const parameters = groups.map((group) => [
    (rows += group.length) - group.length,
    ...(['urn', 'aspectName', 'value'] as const).map((name) => textArray(group.map((aspect) => aspect[name]))),
    JSON.stringify(SYSTEM_METADATA),
  ]);
  const client = new pg.Client(databaseUrl);
  await client.connect();
  await client.query(TABLES);
  const times = await timeEach(groups.length, (index) =>
    client.query({ name: 'append', text: APPEND, values: parameters[index] }),
  );
  assert.equal((await client.query('SELECT FROM current JOIN log USING (sequence)')).rowCount, rows);
  await client.end();
  return times;
}
