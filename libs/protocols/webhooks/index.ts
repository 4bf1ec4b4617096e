import type { Protocol } from '#server/http';
import { Webhooks } from './webhooks.js';

/** Sends the deliveries of subscriptions: signed JSON, and messages for Slack and Teams. Their routes are the native API's. */
export const webhooks: Protocol = { coordinator: { providers: [Webhooks] } };
