import type { RegisteredSchema, SchemaStore } from '#core/catalog';
import type { Database } from './database.js';
import type { Sql } from './sql.js';
import { AvroSchemaRow } from './tables.js';

/** What the schema registry has been given. */
export class AvroSchemas implements SchemaStore {
  constructor(private readonly database: Database) {}

  /** Keeps the ids that another database gave. */
  static async restore(sql: Sql, schemas: readonly RegisteredSchema[]): Promise<void> {
    for (const schema of schemas) await sql.use((manager) => manager.insert(AvroSchemaRow, schema));
  }

  register(subject: string, schema: string, maxVersions: number): Promise<RegisteredSchema | undefined> {
    return this.database.transaction((sql) =>
      sql.use(async (manager) => {
        await manager.query('LOCK TABLE avro_schemas IN EXCLUSIVE MODE');
        const same = await manager.findBy(AvroSchemaRow, { schema });
        const known = same.find((row) => row.subject === subject);
        if (known) return known;
        const versions = await manager.countBy(AvroSchemaRow, { subject });
        if (versions >= maxVersions) return undefined;
        const id = same[0]?.id ?? ((await manager.maximum(AvroSchemaRow, 'id')) ?? 0) + 1;
        const row = { subject, id, version: versions + 1, schema };
        await manager.insert(AvroSchemaRow, row);
        return row;
      }),
    );
  }

  async byId(id: number): Promise<RegisteredSchema | undefined> {
    if (!Number.isInteger(id) || id < 0 || id >= 2 ** 31) return undefined;
    return (await this.database.use((manager) => manager.findOneBy(AvroSchemaRow, { id }))) ?? undefined;
  }

  /** Those of one subject, or all, oldest first. */
  list(subject?: string): Promise<RegisteredSchema[]> {
    return this.database.use((manager) =>
      manager.find(AvroSchemaRow, { where: subject === undefined ? {} : { subject }, order: { version: 'ASC' } }),
    );
  }
}
