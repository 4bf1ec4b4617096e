import { Controller } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Failure } from '#base/errors';
import type { Json } from '#base/json';
import { resultOf, ROUTES, type ProposalsReply } from '#core/api';
import { Preview, ProposalSink, Rejections } from '#core/catalog';
import { Forwarded, reportBehind } from '#server/http';
import { readProposal } from '#protocols/datahub-wire';
import { Serves, withSequence, type Answer, type Call } from './route.js';

const PROPOSE = 'POST /api/v1/proposals';
const REJECTIONS = 'GET /api/v1/rejections';

const isWrite = ({ query }: FastifyRequest): boolean => !ROUTES[PROPOSE].query.safeParse(query).data?.dryRun;

@Controller()
export class ProposalsController {
  constructor(
    private readonly sink: ProposalSink,
    private readonly previews: Preview,
    private readonly rejections: Rejections,
  ) {}

  @Serves(PROPOSE)
  @Forwarded(isWrite)
  async propose(call: Call<typeof PROPOSE>): Promise<ProposalsReply> {
    const { input, body, reply } = call;
    if (!Array.isArray(body)) throw new Failure('invalid', 'the body must be a JSON array of proposals');
    const receipt = await (input.dryRun ? this.preview(call, body as Json[]) : this.write(call, body as Json[]));
    reply.status(receipt.results.some(({ status }) => status === 'rejected') ? 422 : 200);
    return withSequence(reply, receipt);
  }

  @Serves(REJECTIONS)
  rejected({ principal, input }: Call<typeof REJECTIONS>): Answer<typeof REJECTIONS> {
    return this.rejections.page(principal, input);
  }

  private async write(
    { principal, input: { atomic } }: Call<typeof PROPOSE>,
    records: Json[],
  ): Promise<ProposalsReply> {
    const { sequence, outcomes } = await this.sink.submit({ proposals: records.map(readProposal), principal, atomic });
    return { sequence, results: outcomes.map(resultOf) };
  }

  private async preview({ principal, input, reply }: Call<typeof PROPOSE>, records: Json[]): Promise<ProposalsReply> {
    const { behind = 0, ...receipt } = await this.previews.preview(principal, { records, atomic: input.atomic });
    reportBehind(reply, behind);
    return receipt;
  }
}
