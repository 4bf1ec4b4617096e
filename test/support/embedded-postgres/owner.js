// A process that owns an embedded database and runs the queries that its parent sends, so that a test can kill it.
import { openEmbeddedPostgres } from '#storage/postgres/embedded';

const { driver } = await openEmbeddedPostgres(process.argv[2]);
const pool = new driver.Pool().on('error', () => undefined);

process.on('message', (sql) =>
  pool.query(sql).then(
    ({ rows }) => process.send({ rows }),
    ({ message }) => process.send({ error: message }),
  ),
);
process.on('disconnect', () => process.exit());
process.send({ rows: [] });
