import { Failure } from '#base/errors';
import { jsonPointer } from '#base/json';
import { groupBy } from '#base/multimap';
import { requirePermitted, type Principal } from '#core/access';
import type { TwinDecision, TwinsDecided } from '#core/api';
import type { ProposalSink, TwinPlan, Twins } from '#core/catalog';
import type { PlainProposal } from '#core/events';
import type { Settings } from '#server/settings';
import type { ReplicaManager } from '../follow/replica-manager.js';
import { queryOf, replicaAspects } from './replica-reads.js';

export function replicaTwins(manager: ReplicaManager, { queryTimeout }: Settings, sink: ProposalSink): Twins {
  const planOf = queryOf(manager, 'planTwins', queryTimeout);

  async function decide(asked: TwinDecision, principal: Principal): Promise<TwinsDecided> {
    await requirePermitted(principal, 'READ', asked.names, replicaAspects(manager));
    const plan = await planOf(asked, principal);
    const { sequence, outcomes } = await sink.submit({
      proposals: proposalsOf(asked, plan),
      principal,
      atomic: true,
      edit: true,
    });
    for (const outcome of outcomes) {
      if (outcome.status !== 'rejected' || outcome.rejection.code === 'aborted') continue;
      throw new Failure(outcome.rejection.code, `${outcome.urn}: ${outcome.rejection.message}`);
    }
    return { sequence, changed: outcomes.some(({ status }) => status === 'applied'), decided: plan.pairs };
  }

  return { list: queryOf(manager, 'listTwins', queryTimeout), decide };
}

/** Both names of a pair get the decision, so that it replaces an earlier one on either. */
function proposalsOf({ decision, runId }: TwinDecision, { pairs, stored }: TwinPlan): PlainProposal[] {
  const ends = groupBy(
    pairs.flatMap(([a, b]) => [
      { urn: a, other: b },
      { urn: b, other: a },
    ]),
    ({ urn }) => urn,
  );
  return stored.map((urn) => ({
    urn,
    changeType: 'PATCH',
    aspectName: 'twinDecisions',
    systemMetadata: { runId },
    value: (ends.get(urn) ?? []).map(({ other }) => ({
      op: 'add',
      path: jsonPointer(['decisions', other]),
      value: decision.toUpperCase(),
    })),
  }));
}
