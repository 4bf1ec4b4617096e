import { SchemaStore } from '#core/catalog';
import type { Protocol } from '#server/http';
import { Settings } from '#server/settings';
import { CoordinatorStreams } from './coordinator-streams.js';
import { KafkaFollow } from './follow/kafka-follow.js';
import { RemoteRegistry } from './schema-registry/remote-registry.js';
import { SchemaRegistryController } from './schema-registry/schema-registry.controller.js';
import { SchemaRegistry } from './schema-registry/schema-registry.js';
import { StoredRegistry } from './schema-registry/stored-registry.js';

const registry = {
  provide: SchemaRegistry,
  inject: [Settings, SchemaStore],
  useFactory: ({ schemaRegistry }: Settings, schemas: SchemaStore): SchemaRegistry =>
    schemaRegistry ? new RemoteRegistry(schemaRegistry) : new StoredRegistry(schemas),
};

/** Proposals in and changes out over Kafka, with the schema registry that its clients need. */
export const kafka: Protocol = {
  coordinator: { controllers: [SchemaRegistryController], providers: [registry, CoordinatorStreams] },
  loneBroker: { providers: [KafkaFollow] },
  openPaths: /^\/schema-registry(\/[\w-][\w.-]*)*\/?(\?|$)/,
  errorReply: (url, status, message) =>
    url.startsWith('/schema-registry/') ? { status, body: { error_code: status, message } } : undefined,
};
