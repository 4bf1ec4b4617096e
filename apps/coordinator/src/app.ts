import type { App } from '#server/http';
import { agent } from '#protocols/agent';
import { druid } from '#protocols/druid';
import { graphql } from '#protocols/graphql';
import { kafka } from '#protocols/kafka';
import { native } from '#protocols/native';
import { openapi } from '#protocols/openapi';
import { openlineage } from '#protocols/openlineage';
import { restli } from '#protocols/restli';
import { webhooks } from '#protocols/webhooks';
import { CoordinatorModule } from './coordinator.module.js';

export const coordinator: App = {
  ports: CoordinatorModule,
  protocols: [native, restli, openapi, graphql, druid, kafka, webhooks, openlineage, agent],
};
