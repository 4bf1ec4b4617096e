import pg from 'pg';
import { SYSTEM_METADATA, type Aspect } from './catalog.js';
import { timeEach } from './timing.js';

/** The least that storing these rows can cost: one connection, no HTTP, no checks, primary keys only. Gives each transaction's milliseconds. */
export async function floorTimes(databaseUrl: string, groups: readonly Aspect[][]): Promise<number[]> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  await client.query(`
    CREATE TABLE log (sequence bigint PRIMARY KEY, urn text, aspect text, value text, metadata text);
    CREATE TABLE current (sequence bigint, urn text, aspect text, value text, metadata text, PRIMARY KEY (urn, aspect))`);
  const rows = 'SELECT *, $5::text FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[])';
  let sequence = 0;
  const times = await timeEach(groups.length, async (index) => {
    const group = groups[index] ?? [];
    const columns = (['urn', 'aspectName', 'value'] as const).map((name) => group.map((aspect) => aspect[name]));
    const parameters = [group.map(() => ++sequence), ...columns, JSON.stringify(SYSTEM_METADATA)];
    await client.query('BEGIN');
    await client.query(`INSERT INTO log ${rows}`, parameters);
    await client.query(
      `INSERT INTO current ${rows} ON CONFLICT (urn, aspect) DO UPDATE SET value = excluded.value`,
      parameters,
    );
    await client.query('COMMIT');
  });
  await client.end();
  return times;
}
