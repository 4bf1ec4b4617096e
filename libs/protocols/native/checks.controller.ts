import { Checks, LiveModel } from '#core/catalog';
import { searchSchema } from '#core/indexing';
import { IndexRead } from '#server/http';
import { controller } from './controller.js';
import { selectionOf } from './search-input.js';

export const ChecksController = controller(
  { checks: Checks, live: LiveModel },
  {
    'GET /api/v1/checks'({ principal, input }, { checks, live }) {
      const selection = selectionOf(searchSchema(live.current.model), { ...input, includeDeleted: false, merge: true });
      return checks.scorecard({ ...selection, text: input.q, limit: input.limit }, principal);
    },

    'GET /api/v1/assets/:urn/checks': async ({ principal, input }, { checks }) => ({
      checks: await checks.assetChecks(input.urn, principal),
    }),
  },
  { facts: IndexRead('native') },
);
