import { LIMITS } from '#base/errors';
import type { AspectKey, Outcome, Rejected } from '#core/events';
import type { SideProposal, Write } from '#core/plugin-sdk';
import { apply } from './apply.js';
import { isRejected, type Checked } from './check.js';
import { intentOf, type Intent } from './intent.js';
import { withoutEdit } from './provenance.js';
import { Refusal, rejectedBy } from './refusal.js';
import { requireNoGain } from './write-access.js';
import { keyOf, type Scope } from './write.js';

export interface UnitScope extends Scope {
  /** Whether a proposal of the request writes this key, in this unit or another. */
  readonly requested: (key: AspectKey) => boolean;
  /** How much more the request may log. */
  readonly bytesLeft: number;
}

/** One accepted proposal, with every write that follows from it. */
interface Effects {
  readonly index: number;
  readonly intent: Intent;
  readonly writes: Write[];
}

/**
 * Decides proposals that stand or fall together: first each one's own change, then their side effects, then pre-commit
 * validators on all of it. The overlay is fit to merge only if no outcome is a rejection.
 */
export function decideUnit(scope: UnitScope, unit: readonly Checked[]): Outcome[] {
  if (unit.some(isRejected))
    return abortRest(
      unit.map((checked) => (isRejected(checked) ? checked : undefined)),
      unit,
    );

  const outcomes = new Array<Outcome>(unit.length);
  const accepted: Effects[] = [];
  const attempt = (index: number, intent: Intent, work: () => void): void => {
    try {
      if (outcomes[index]?.status !== 'rejected') work();
    } catch (error) {
      // A sender who does not wait for the decision is still told of a missing grant, whatever kind it is.
      const isDenial = error instanceof Refusal && error.code === 'forbidden';
      outcomes[index] = rejectedBy(error, isDenial ? 'check' : 'decide', intent);
    }
  };

  for (const [index, intent] of (unit as Intent[]).entries()) {
    attempt(index, intent, () => {
      if (scope.overlay.size > scope.bytesLeft) throw overLoggedBytes();
      const { writes, version, warnings } = apply(scope, intent);
      const status = writes.length > 0 ? 'applied' : 'unchanged';
      outcomes[index] = {
        status,
        urn: intent.urn,
        aspectName: intent.aspectName,
        version,
        warnings: warnings?.length ? warnings : undefined,
      };
      if (writes.length > 0) accepted.push({ index, intent, writes: [...writes] });
    });
  }
  for (const effects of accepted) attempt(effects.index, effects.intent, () => runSideEffects(scope, effects));
  for (const { index, intent, writes } of accepted) {
    attempt(index, intent, () => {
      if (intent.principal) requireNoGain(intent.principal, writes, scope.overlay);
      for (const write of writes) scope.hooks.validate(intent.provenance, write);
    });
  }

  if (!outcomes.some(isRejection)) return outcomes;
  return abortRest(
    outcomes.map((outcome) => (isRejection(outcome) ? outcome : undefined)),
    unit,
  );
}

function isRejection(outcome: Outcome): outcome is Rejected {
  return outcome.status === 'rejected';
}

function runSideEffects(scope: UnitScope, { intent, writes }: Effects): void {
  let generation = [...writes];
  for (let depth = 1; generation.length > 0; depth++) {
    const next: Write[] = [];
    for (const write of generation) {
      scope.hooks.forEachSideProposal(intent.provenance, write, (proposal) => {
        const caused = decideSideProposal(scope, intent, proposal);
        if (caused.length > 0 && depth > LIMITS.sideEffectDepth) {
          throw new Refusal('invalid', `side effects go on past the limit of ${LIMITS.sideEffectDepth} levels`);
        }
        for (const each of caused) next.push(each);
      });
    }
    for (const each of next) writes.push(each);
    generation = next;
  }
}

function decideSideProposal(
  scope: UnitScope,
  cause: Intent,
  { urn, aspectName, changeType = 'UPSERT', value, ifAbsent }: SideProposal,
): readonly Write[] {
  const key = { urn, aspectName, pointId: '' };
  if (ifAbsent && scope.requested(key)) return [];
  // A default is nobody's choice, so it must not stand over what a source sends later.
  const provenance = ifAbsent ? withoutEdit(cause.provenance) : cause.provenance;
  const intent = intentOf(scope.bound.model, { urn, aspectName, changeType, value }, provenance);
  if (ifAbsent && scope.overlay.live(intent)) return [];
  const entityKey = scope.overlay.get(keyOf(intent));
  // A side effect must not bring back an entity that the request deleted.
  if (entityKey?.value === null && entityKey.sequence > scope.requestStart) return [];
  return apply(scope, { ...intent, statesChanges: true }).writes;
}

function overLoggedBytes(): Refusal {
  return new Refusal(
    'tooLarge',
    `the request's changes are over the limit of ${LIMITS.loggedBytesPerRequest / 2 ** 20} MiB: send fewer at once`,
  );
}

function abortRest(rejections: readonly (Rejected | undefined)[], unit: readonly Checked[]): Rejected[] {
  const culprit = rejections.findIndex(Boolean);
  const stage = rejections[culprit]?.rejection.stage ?? 'check';
  const rejection = {
    code: 'aborted',
    stage,
    message: `not applied, because proposal ${culprit} of the same atomic request was rejected`,
  } as const;
  return unit.map(
    ({ urn, aspectName }, index) => rejections[index] ?? { status: 'rejected', urn, aspectName, rejection },
  );
}
