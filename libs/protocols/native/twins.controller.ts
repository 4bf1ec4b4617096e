import { Twins } from '#core/catalog';
import { IndexRead } from '#server/http';
import { controller, withSequence } from './controller.js';

export const TwinsController = controller(
  { twins: Twins },
  {
    'GET /api/v1/twins': ({ principal, input }, { twins }) => twins.list(input, principal),

    'POST /api/v1/twins': async ({ principal, body, reply }, { twins }) =>
      withSequence(reply, await twins.decide(body, principal)),
  },
  { facts: IndexRead('native') },
);
