import { quote } from '#base/errors';
import { jsonEquals, type JsonObject } from '#base/json';
import type { Model } from '#model/registry';
import { isAllowed, type Principal } from '#core/access';
import { hiddenRemains, keepHidden, referencesIn, ReplacesHidden, withoutHidden, type Sight } from '#core/hiding';
import { admitValue, type AspectValue } from './aspect-value.js';
import type { Intent } from './intent.js';
import type { Overlay } from './overlay.js';
import { Refusal } from './refusal.js';
import { statedAt } from './write-access.js';

/** The writer of an intent, if their role hides references. */
export interface HidingWriter {
  readonly principal: Principal;
  /** The value is a plan's, which has read what is stored. */
  readonly informed?: boolean;
}

interface State {
  readonly bound: { readonly model: Model };
  readonly overlay: Overlay;
}

type About = Pick<Intent, 'urn' | 'aspectName' | 'hiding'>;

/** The stored value as the writer sees it. Patches and edits start from this, so that neither can probe what is hidden. */
export function seenBy(state: State, about: About, stored: JsonObject | undefined): JsonObject | undefined {
  const sight = sightOf(state, about);
  return sight && stored ? withoutHidden(sight, stored) : stored;
}

/**
 * The sent value with what the writer could not see of the stored one. Mutators see it as it was sent, beside what the writer saw, and
 * once more if hidden parts are put back. `named` is then the writer's own part.
 */
export function withHiddenKept(
  state: State,
  intent: Intent,
  stored: JsonObject | undefined,
  proposed: AspectValue,
  mutate: (value: AspectValue, previous: JsonObject | undefined) => AspectValue,
): AspectValue & { readonly named?: JsonObject } {
  const sight = sightOf(state, intent);
  const informed = intent.hiding?.informed;
  // A plan replaces no point but its own, such as the one that holds its state.
  if (!sight || (informed && intent.aspect.timeseries)) return mutate(proposed, stored);
  if (!informed) requireReadable(state, intent, proposed.value);
  const sent = mutate(proposed, informed ? stored : seenBy(state, intent, stored));
  try {
    const whole = stored ? keepHidden(sight, stored, sent.value) : sent.value;
    if (whole === sent.value) return sent;
    return { ...mutate(admitValue(intent.aspect, whole), stored), warnings: sent.warnings, named: sent.value };
  } catch (error) {
    throw error instanceof ReplacesHidden ? new Refusal('forbidden', `${intent.aspectName}: ${error.message}`) : error;
  }
}

/** What must stay when the writer deletes the value. */
export function remainsFor(state: State, about: About, stored: JsonObject): JsonObject | undefined {
  const sight = sightOf(state, about);
  return sight && hiddenRemains(sight, stored);
}

/**
 * Whether a withdrawal of edits may go ahead. One that would change only what is hidden does nothing, like one of a path that is not
 * there, and one that would change both is refused.
 */
export function mayWithdraw(state: State, about: About, before: JsonObject, after: JsonObject | undefined): boolean {
  if (!about.hiding || jsonEquals(remainsFor(state, about, before), after && remainsFor(state, about, after)))
    return true;
  if (jsonEquals(seenBy(state, about, before), seenBy(state, about, after))) return false;
  throw new Refusal('forbidden', `${about.aspectName}: these edits include some that are hidden from you`);
}

/** Otherwise the outcome of a write would say whether a guessed name is the hidden one. */
export function requireReadable(state: State, about: About, value: JsonObject): void {
  const sight = sightOf(state, about);
  if (!sight) return;
  // It asks about all, so that one load brings what decides them.
  const [unreadable] = [...referencesIn(sight, value)].filter((urn) => !sight.mayRead(urn));
  if (unreadable === undefined) return;
  throw new Refusal(
    'forbidden',
    `${sight.aspectName}: it names ${quote(unreadable)}, and a role with hideReferences may name only what it may read`,
  );
}

function sightOf({ bound: { model }, overlay }: State, { urn, aspectName, hiding }: About): Sight | undefined {
  if (!hiding) return undefined;
  const stated = statedAt(overlay.below);
  return { model, urn, aspectName, mayRead: (named) => isAllowed(hiding.principal, 'READ', named, stated) };
}
