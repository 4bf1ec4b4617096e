import type { FastifyRequest } from 'fastify';
import { Failure } from '#base/errors';
import type { Json } from '#base/json';
import { resultOf, ROUTES, type ProposalsReply } from '#core/api';
import { Preview, ProposalSink, Rejections, type Previewed, type Receipt } from '#core/catalog';
import { Forwarded, reportBehind } from '#server/http';
import { readProposal } from '#protocols/datahub-wire';
import { controller, withSequence } from './controller.js';

const isWrite = ({ method, query }: FastifyRequest): boolean =>
  method === 'POST' && !ROUTES['POST /api/v1/proposals'].query.safeParse(query).data?.dryRun;

export const ProposalsController = controller(
  { sink: ProposalSink, previews: Preview, rejections: Rejections },
  {
    async 'POST /api/v1/proposals'({ principal, input: { dryRun, atomic, edit }, body, reply }, { sink, previews }) {
      if (!Array.isArray(body)) throw new Failure('invalid', 'the body must be a JSON array of proposals');
      const records = body as Json[];
      const { behind = 0, ...receipt }: Previewed = dryRun
        ? await previews.preview(principal, { records, atomic, edit })
        : receiptOf(await sink.submit({ proposals: records.map(readProposal), principal, atomic, edit }));
      reportBehind(reply.status(receipt.results.some(({ status }) => status === 'rejected') ? 422 : 200), behind);
      return withSequence(reply, receipt);
    },

    'GET /api/v1/rejections': ({ principal, input }, { rejections }) => rejections.page(principal, input),
  },
  { facts: Forwarded(isWrite) },
);

function receiptOf({ sequence, outcomes }: Receipt): ProposalsReply {
  return { sequence, results: outcomes.map(resultOf) };
}
