import { Controller } from '@nestjs/common';
import { parseInput, queryText } from '#core/api';
import { Runs } from '#core/catalog';
import { Serves, withSequence, type Answer, type Call } from './route.js';

const LIST = 'GET /api/v1/runs';
const SHOW = 'GET /api/v1/runs/:id';
const ROLL_BACK = 'POST /api/v1/runs/:id/rollback';

@Controller()
export class RunsController {
  constructor(private readonly runs: Runs) {}

  @Serves(LIST)
  list({ principal, input }: Call<typeof LIST>): Answer<typeof LIST> {
    return this.runs.list(principal, input);
  }

  @Serves(SHOW)
  show({ principal, input }: Call<typeof SHOW>): Answer<typeof SHOW> {
    return this.runs.show(principal, { ...input, id: parseInput(queryText, input.id) });
  }

  @Serves(ROLL_BACK)
  async rollBack({ principal, input, reply }: Call<typeof ROLL_BACK>): Answer<typeof ROLL_BACK> {
    return withSequence(reply, await this.runs.rollBack(principal, { ...input, id: parseInput(queryText, input.id) }));
  }
}
