import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { MCE_OUTLINE } from '#avro';
import { topicsOf } from '#kafka';
import { Settings } from '#settings';
import { AvroSchemas } from '#store';
import { RemoteRegistry } from './remote-registry.js';
import { SchemaRegistryController } from './schema-registry.controller.js';
import { SchemaRegistry } from './schema-registry.js';
import { StoredRegistry } from './stored-registry.js';
import { subjectsOf } from './subjects.js';

@Module({
  controllers: [SchemaRegistryController],
  providers: [
    {
      provide: SchemaRegistry,
      inject: [Settings, AvroSchemas],
      useFactory: ({ schemaRegistry }: Settings, schemas: AvroSchemas) =>
        schemaRegistry ? new RemoteRegistry(schemaRegistry) : new StoredRegistry(schemas),
    },
  ],
  exports: [SchemaRegistry],
})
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
