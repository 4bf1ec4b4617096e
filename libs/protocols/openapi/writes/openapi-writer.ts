import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import { Catalog, latestAspects, ProposalSink } from '#core/catalog';
import {
  describeRejections,
  type Outcome,
  type PlainProposal,
  type RejectionCode,
  type Unreadable,
} from '#core/events';
import { traceparentOf } from '#protocols/datahub-wire';
import { entityBodies, type Dialect, type EntityBody } from '../bodies.js';

export type Proposals = readonly (PlainProposal | Unreadable)[];

/** What these routes report with a status of its own. Any other rejection is a 400. */
const DISTINCT_CODES = ['forbidden', 'precondition', 'tooLarge'] as const satisfies RejectionCode[];

/** Submits for the OpenAPI routes, and turns the outcome into their replies and errors. */
@Injectable()
export class OpenApiWriter {
  constructor(
    private readonly sink: ProposalSink,
    private readonly catalog: Catalog,
  ) {}

  /** Throws for each rejection that the sender is to hear of: with `async`, only those of Check. */
  async submit(principal: Principal, proposals: Proposals, async: boolean, reply: FastifyReply): Promise<Outcome[]> {
    const receipt = await this.sink.submit({ proposals, principal, atomic: !async, detached: async });
    const { sequence, outcomes } = receipt;
    reply.header('cadastre-sequence', sequence).status(async ? 202 : 200);
    // Given a trace, DataHub's client looks for entities in the reply, and a delete has none.
    if (reply.request.method !== 'DELETE') reply.header('traceparent', traceparentOf(receipt));
    const codes = outcomes.flatMap((outcome) =>
      outcome.status === 'rejected' && (!async || outcome.rejection.stage === 'check') ? [outcome.rejection.code] : [],
    );
    if (codes.length === 0) return [...outcomes];
    const rest = async ? 'The other proposals were applied.' : 'Nothing was written.';
    const code = DISTINCT_CODES.find((distinct) => codes.includes(distinct)) ?? 'invalid';
    throw new Failure(code, `${describeRejections(outcomes)}${outcomes.length > 1 ? `\n${rest}` : ''}`);
  }

  /** The written aspects as a read now gives them. A timeseries point is given as sent, since it need not be the newest. */
  async written(
    principal: Principal,
    proposals: Proposals,
    outcomes: readonly Outcome[],
    dialect: Dialect,
  ): Promise<EntityBody[]> {
    const accepted = outcomes.flatMap((outcome, at) => {
      if (outcome.status === 'rejected') return [];
      const aspect = this.catalog.aspectOf(this.catalog.locate(outcome.urn).entity, outcome.aspectName);
      return [{ urn: outcome.urn, aspect, sent: proposals[at] as PlainProposal }];
    });
    const wanted = accepted.map(({ urn, aspect }) => ({ urn, aspects: aspect.timeseries ? [] : [aspect] }));
    const found = await latestAspects(this.catalog, principal, wanted);
    const urns = accepted.map(({ urn }) => urn);
    const bodies = new Map(entityBodies(urns, found, dialect).map((body) => [body.urn, body]));
    for (const { urn, aspect, sent } of accepted) {
      if (aspect.timeseries) Object.assign(bodies.get(urn) ?? {}, { [aspect.name]: { value: sent.value } });
    }
    return [...bodies.values()];
  }
}

/** The reply to an asynchronous write: what was sent, one body for each URN. */
export function echo(proposals: Proposals): EntityBody[] {
  const bodies = new Map<string, EntityBody>();
  for (const { urn = '', aspectName = '', value } of proposals as readonly PlainProposal[])
    bodies.set(urn, Object.assign(bodies.get(urn) ?? { urn }, { [aspectName]: { value } }));
  return [...bodies.values()];
}
