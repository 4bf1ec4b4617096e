/** Where the ids in Avro records come from: this catalog's database, or a registry that was there before it. */
export abstract class SchemaRegistry {
  /** The id of a schema, which is registered under the subject if it is new. */
  abstract register(subject: string, schema: string): Promise<number>;

  /** Gives nothing if the registry has no such id, and throws if it cannot say. */
  abstract byId(id: number): Promise<string | undefined>;
}

/** Confluent's default naming, which DataHub's clients use. */
export function subjectOf(topic: string): string {
  return `${topic}-value`;
}
