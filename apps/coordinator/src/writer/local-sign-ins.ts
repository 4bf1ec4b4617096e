import { Failure } from '#base/errors';
import { ANONYMOUS, SYSTEM } from '#core/access';
import type { ProposalSink, SignIns } from '#core/catalog';
import type { SubscriptionStore } from '#storage/postgres';

export function localSignIns(sink: ProposalSink, subscriptions: SubscriptionStore): SignIns {
  return {
    async record({ actor, identity }) {
      if (actor === ANONYMOUS.actor) return;
      if (identity?.oidc) await subscriptions.renewIdentity(actor, identity);
      const { outcomes } = await sink.submit({
        proposals: [
          {
            urn: actor,
            changeType: 'CREATE_ENTITY',
            aspectName: 'status',
            value: { removed: false },
            headers: { 'If-None-Match': '*' },
          },
        ],
        principal: SYSTEM,
        atomic: true,
      });
      const [outcome] = outcomes;
      if (outcome?.status === 'rejected') throw new Failure('invalid', outcome.rejection.message);
    },
  };
}
