import { assetOf } from '#base/urn';
import { gainOf, GROUP_ASPECTS, isAllowed, statedIn, TRAIT_ASPECTS, type Principal, type Stated } from '#core/access';
import type { AspectKey, Slot } from '#core/events';
import type { Overlay } from './overlay.js';
import { Refusal } from './refusal.js';
import type { StateView } from './stored-state.js';

/** A batch asks about one entity and the same domains again and again. */
const parsed = new WeakMap<Slot, readonly string[]>();

export function statedAt(view: Pick<StateView, 'get'>): Stated {
  return (urn, aspectName) => {
    // The database takes no NUL, and no stored key has one.
    const slot = urn.includes('\0') ? undefined : view.get({ urn, aspectName, pointId: '' });
    if (!slot) return [];
    const named = parsed.get(slot) ?? statedIn(urn, aspectName, slot.value);
    parsed.set(slot, named);
    return named;
  };
}

/** The same words whether the name or the entity stands in the way, and whether or not it exists. */
export function lacksWrite({ actor }: Principal): Refusal {
  return new Refusal('forbidden', `${actor} lacks WRITE on this entity`);
}

/** By the state below a unit's overlay, so that neither the order of its proposals nor what they write can matter. */
export function mayWrite(principal: Principal, urn: string, unit: Overlay): boolean {
  return isAllowed(principal, 'WRITE', urn, statedAt(unit.below));
}

/** `written` includes side effects. Since no unit gains anything, no series of them does. */
export function requireNoGain(
  principal: Principal,
  written: readonly Omit<AspectKey, 'pointId'>[],
  unit: Overlay,
): void {
  for (const key of written) {
    const gain = gainOf(principal, key, statedAt(unit.below), statedAt(unit));
    if (gain === undefined) continue;
    const cause = `${key.aspectName}: this would give ${principal.actor} ${gain}`;
    throw new Refusal(
      'forbidden',
      `${cause}, and a write may not widen its writer's access. Ask somebody else to make it`,
    );
  }
}

/** What `mayWrite` will read first. Nothing for a write that its name allows. */
export function keysToJudge(principal: Principal | undefined, urn: string): AspectKey[] {
  if (!principal || principal.traitRules('WRITE').length === 0 || principal.can('WRITE', urn)) return [];
  return [
    ...Object.values(TRAIT_ASPECTS).map((aspectName) => ({ urn: assetOf(urn), aspectName, pointId: '' })),
    ...GROUP_ASPECTS.map((aspectName) => ({ urn: principal.actor, aspectName, pointId: '' })),
  ];
}
