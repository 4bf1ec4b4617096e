import { Alarms, Alerts, Reach, Subscriptions } from '#core/catalog';
import { IndexRead } from '#server/http';
import { controller } from './controller.js';

export const SubscriptionsController = controller(
  { subscriptions: Subscriptions, alarms: Alarms },
  {
    'POST /api/v1/subscriptions': ({ principal, body }, { subscriptions }) => subscriptions.create(principal, body),
    'GET /api/v1/subscriptions': ({ principal }, { subscriptions }) => subscriptions.list(principal),
    'GET /api/v1/subscriptions/:name': ({ principal, input }, { subscriptions }) =>
      subscriptions.show(principal, input.name),
    async 'DELETE /api/v1/subscriptions/:name'({ principal, input: { name } }, { subscriptions }) {
      await subscriptions.remove(principal, name);
      return { name };
    },
    'POST /api/v1/subscriptions/:name/test': ({ principal, input }, { subscriptions }) =>
      subscriptions.test(principal, input.name),
    'POST /api/v1/subscriptions/:name/replay': ({ principal, input }, { subscriptions }) =>
      subscriptions.replay(principal, input.name, input.after),
    'GET /api/v1/alarms': ({ principal, input }, { alarms }) => alarms.recent(principal, input),
  },
);

export const AlertsController = controller(
  { alerts: Alerts },
  { 'GET /api/v1/alerts': ({ principal, input }, { alerts }) => alerts.recent(principal, input) },
  { facts: IndexRead('native') },
);

export const ReachController = controller(
  { reach: Reach },
  {
    'POST /sync/reach': ({ principal, body }, { reach }) => reach.match(principal, body),
    'POST /sync/impact': ({ principal, body }, { reach }) => reach.impact(principal, body),
  },
);
