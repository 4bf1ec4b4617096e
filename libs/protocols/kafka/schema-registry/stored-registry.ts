import type { SchemaStore } from '#core/catalog';
import { SchemaRegistry } from './schema-registry.js';

export class StoredRegistry extends SchemaRegistry {
  constructor(private readonly schemas: SchemaStore) {
    super();
  }

  /** Cadastre's own schemas are outside the cap, so that nobody can stop the relay by filling a subject. */
  async register(subject: string, schema: string): Promise<number> {
    const registered = await this.schemas.register(subject, schema, Infinity);
    if (!registered) throw new Error(`${subject} took no more schemas`);
    return registered.id;
  }

  async byId(id: number): Promise<string | undefined> {
    return (await this.schemas.byId(id))?.schema;
  }
}
