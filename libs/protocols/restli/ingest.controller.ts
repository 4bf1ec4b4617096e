import { Body, Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Json } from '#base/json';
import type { Principal } from '#core/access';
import { parseInput } from '#core/api';
import { ProposalSink } from '#core/catalog';
import type { PlainProposal, Unreadable } from '#core/events';
import { Caller } from '#server/http';
import {
  readProposal,
  requireAccepted,
  requireChecked,
  snapshotProposals,
  traceparentOf,
  unescapeUrn,
  withBytesDecoded,
} from '#protocols/datahub-wire';
import { RestliAction, type ActionReply } from './action.js';

const json = z.custom<Json>((value) => value !== undefined, 'is required');
const isAsync = z
  .union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false', 'unset'] })], 'must be "true" or "false"')
  .nullish();

const singleRequest = z.object({ proposal: json, async: isAsync });
const batchRequest = z.object({ proposals: z.array(json), async: isAsync });
const snapshotRequest = z.object({ entity: z.object({ value: json }), systemMetadata: json.optional() });

@Controller()
export class IngestController {
  constructor(private readonly sink: ProposalSink) {}

  @RestliAction('aspects', 'ingestProposal')
  ingestProposal(
    @Caller() principal: Principal,
    @Body() body: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): ActionReply<'success'> {
    const request = parseInput(singleRequest, body);
    const proposal = readProposal(withBytesDecoded(request.proposal));
    return this.ingest(
      principal,
      [{ ...proposal, urn: proposal.urn && unescapeUrn(proposal.urn) }],
      request.async,
      reply,
    );
  }

  @RestliAction('aspects', 'ingestProposalBatch')
  ingestProposalBatch(
    @Caller() principal: Principal,
    @Body() body: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): ActionReply<'success'> {
    const request = parseInput(batchRequest, body);
    return this.ingest(principal, request.proposals.map(withBytesDecoded).map(readProposal), request.async, reply);
  }

  @RestliAction('entities', 'ingest')
  ingestSnapshot(
    @Caller() principal: Principal,
    @Body() body: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): ActionReply<'success'> {
    const { entity, systemMetadata } = parseInput(snapshotRequest, body);
    return this.ingest(principal, snapshotProposals({ proposedSnapshot: entity.value, systemMetadata }), false, reply);
  }

  private async ingest(
    principal: Principal,
    proposals: readonly (PlainProposal | Unreadable)[],
    isAsync: boolean | null | undefined,
    reply: FastifyReply,
  ): ActionReply<'success'> {
    const detached = isAsync === true;
    const receipt = await this.sink.submit({ proposals, principal, atomic: !detached, detached });
    if (detached) requireChecked(receipt.outcomes);
    else requireAccepted(receipt.outcomes);
    if (detached) reply.header('traceparent', traceparentOf(receipt));
    return { value: 'success' };
  }
}
