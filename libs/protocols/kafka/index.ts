import type { Protocol } from '#server/http';
import { KafkaModule } from './coordinator-streams.js';
import { KafkaFollowModule } from './follow/kafka-follow.js';
import { SchemaRegistryController } from './schema-registry/schema-registry.controller.js';
import { schemaRegistry, SchemaRegistryModule } from './schema-registry/schema-registry.module.js';

/** Proposals in and changes out over Kafka, with the schema registry that its clients need. */
export const kafka: Protocol = {
  coordinator: {
    controllers: [SchemaRegistryController],
    providers: [schemaRegistry, SchemaRegistryModule, KafkaModule],
  },
  loneBroker: { providers: [KafkaFollowModule] },
  openPaths: /^\/schema-registry(\/[\w-][\w.-]*)*\/?(\?|$)/,
  errorReply: (url, status, message) =>
    url.startsWith('/schema-registry/') ? { status, body: { error_code: status, message } } : undefined,
};
