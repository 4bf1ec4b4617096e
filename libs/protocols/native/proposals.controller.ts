import { Body, Controller, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { LiveModel, ProposalSink } from '#core/catalog';
import type { Outcome } from '#core/events';
import { Caller } from '#server/http';
import { parseInput, queryFlag } from '#core/api';
import type { Json } from '#base/json';
import { readProposal } from '#protocols/datahub-wire';
import { Failure } from '#base/errors';
import { diffedEntry } from '../../../apps/coordinator/src/log/feed-entry.js';

const proposalsQuery = z.object({ dryRun: queryFlag.default(false), atomic: queryFlag.default(true) });

@Controller('api/v1/proposals')
export class ProposalsController {
  constructor(
    private readonly sink: ProposalSink,
    private readonly liveModel: LiveModel,
  ) {}

  @Post()
  async propose(
    @Caller() principal: Principal,
    @Query() query: unknown,
    @Body() body: Json | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    if (!Array.isArray(body)) throw new Failure('invalid', 'the body must be a JSON array of proposals');
    const proposals = body.map((record) => readProposal(record));
    const { sequence, outcomes, drafts } = await this.sink.submit({
      proposals,
      principal,
      ...parseInput(proposalsQuery, query),
    });
    reply
      .status(outcomes.some(({ status }) => status === 'rejected') ? 422 : 200)
      .header('cadastre-sequence', sequence);
    const changes = drafts
      ?.filter(({ urn }) => principal.can('READ', urn))
      .map((change) => diffedEntry(this.liveModel.current, change));
    return { sequence, results: outcomes.map(resultOf), changes };
  }
}

function resultOf(outcome: Outcome): object {
  if (outcome.status !== 'rejected') return outcome;
  const { rejection, ...rest } = outcome;
  return { ...rest, error: rejection.message, code: rejection.code };
}
