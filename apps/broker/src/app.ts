import type { App } from '#server/http';
import { agent } from '#protocols/agent';
import { druid } from '#protocols/druid';
import { graphql } from '#protocols/graphql';
import { kafka } from '#protocols/kafka';
import { native } from '#protocols/native';
import { openapi } from '#protocols/openapi';
import { openlineage } from '#protocols/openlineage';
import { restli } from '#protocols/restli';
import { BrokerModule } from './broker.module.js';

const PROTOCOLS = [native, restli, openapi, graphql, druid, kafka, openlineage, agent];

/** A broker in a process of its own, which reaches the coordinator over HTTP. */
export const loneBroker: App = { ports: BrokerModule.alone(), protocols: PROTOCOLS };

/** A broker in the coordinator's process, as `serve` runs it. */
export function withBroker(coordinator: App): App {
  return {
    ports: BrokerModule.beside(coordinator.ports),
    protocols: [...new Set([...coordinator.protocols, ...PROTOCOLS])],
  };
}
