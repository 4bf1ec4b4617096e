import { Failure } from '#base/errors';
import { ANONYMOUS, SYSTEM } from '#core/access';
import type { ProposalSink, SignIns } from '#core/catalog';

export function localSignIns(sink: ProposalSink): SignIns {
  return {
    async record({ actor }) {
      if (actor === ANONYMOUS.actor) return;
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
