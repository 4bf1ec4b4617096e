import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { MCE_OUTLINE } from '#protocols/kafka/avro';
import { topicsOf } from '#server/kafka-client';
import { Settings } from '#server/settings';
import { AvroSchemas } from '#storage/postgres';
import { RemoteRegistry } from './remote-registry.js';
import { SchemaRegistry } from './schema-registry.js';
import { StoredRegistry } from './stored-registry.js';
import { subjectsOf } from './subjects.js';

export const schemaRegistry = {
  provide: SchemaRegistry,
  inject: [Settings, AvroSchemas],
  useFactory: ({ schemaRegistry }: Settings, schemas: AvroSchemas) =>
    schemaRegistry ? new RemoteRegistry(schemaRegistry) : new StoredRegistry(schemas),
};

@Injectable()
export class SchemaRegistryModule implements OnApplicationBootstrap {
  constructor(
    private readonly registry: SchemaRegistry,
    private readonly settings: Settings,
  ) {}

  /** Lets a client that has no schema of its own ask for a subject's latest. */
  async onApplicationBootstrap(): Promise<void> {
    if (!this.settings.kafka || this.settings.schemaRegistry) return;
    for (const [subject, schema] of subjectsOf(topicsOf(this.settings)))
      if (schema !== MCE_OUTLINE) await this.registry.register(subject, schema.text);
  }
}
