export interface RegisteredSchema {
  readonly subject: string;
  /** The same for the same text, under every subject. */
  readonly id: number;
  readonly version: number;
  readonly schema: string;
}

/** The Avro schemas that the built-in schema registry has been given. */
export abstract class SchemaStore {
  /** Gives nothing if the schema is new to the subject and that has `maxVersions` already. */
  abstract register(subject: string, schema: string, maxVersions: number): Promise<RegisteredSchema | undefined>;

  abstract byId(id: number): Promise<RegisteredSchema | undefined>;

  /** Oldest first. */
  abstract list(subject: string): Promise<RegisteredSchema[]>;
}
