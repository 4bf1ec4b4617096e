import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '#base/errors';
import { Database, LogReader, scrub, type DatabaseTarget } from '#storage/postgres';

/** Clears the database's files of purged values, and gives the places that it could not clear. */
export async function scrubDatabase(target: DatabaseTarget): Promise<string[]> {
  const noLog = new Failure('notFound', 'there is no log here: give the --data or --database-url that the server has');
  if (!target.databaseUrl && !existsSync(join(target.data, 'postgres'))) throw noLog;
  const database = await Database.open(target);
  try {
    if ((await new LogReader(database).head()).sequence === 0) throw noLog;
    return await scrub(database);
  } finally {
    await database.close();
  }
}
