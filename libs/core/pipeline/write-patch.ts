import { parseStored, type Json, type JsonObject } from '#base/json';
import { applyPatch } from '#core/patch';
import { admitValue } from './aspect-value.js';
import { seenBy } from './hidden-parts.js';
import type { Intent } from './intent.js';
import { Refusal } from './refusal.js';
import { write, type Applied, type Scope } from './write.js';

export function writePatch(scope: Scope, intent: Intent, patch: Json): Applied {
  const { aspect } = intent;
  const live = scope.overlay.live(intent);
  const input = { aspect, model: scope.bound.model, stamp: scope.stamp };
  const result = applyPatch({ ...input, previous: seenBy(scope, intent, live && parseStored(live.value)), patch });
  if (!result.ok) throw new Refusal('invalid', `${aspect.name}: ${result.error}`);

  /** A patch that needs the stored value, as one with `replace` or `test` does, states only what it changes. */
  const fromNothing = (operations: Json): JsonObject | undefined => {
    const made = applyPatch({ ...input, previous: undefined, patch: operations });
    return made.ok ? made.value : undefined;
  };
  const isEdit = intent.provenance.source.kind === 'edit';
  const named = isEdit ? undefined : live ? fromNothing(patch) : result.value;
  return write(scope, intent, admitValue(aspect, result.value), { part: { blank: fromNothing([]), named } });
}
