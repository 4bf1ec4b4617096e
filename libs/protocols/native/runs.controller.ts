import { parseInput, queryText } from '#core/api';
import { Runs } from '#core/catalog';
import { controller, withSequence } from './controller.js';

const withId = <Input extends { id: string }>(input: Input): Input => ({
  ...input,
  id: parseInput(queryText, input.id),
});

export const RunsController = controller(
  { runs: Runs },
  {
    'GET /api/v1/runs': ({ principal, input }, { runs }) => runs.list(principal, input),
    'GET /api/v1/runs/:id': ({ principal, input }, { runs }) => runs.show(principal, withId(input)),
    'GET /api/v1/runs/:id/summary': ({ principal, input }, { runs }) => runs.summary(principal, withId(input).id),
    'POST /api/v1/runs/:id/rollback': async ({ principal, input, reply }, { runs }) =>
      withSequence(reply, await runs.rollBack(principal, withId(input))),
  },
);
