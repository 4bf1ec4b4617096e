import type { JsonObject } from '#base/json';
import type { Model } from '#model/registry';
import { hidesReferences, mightBeAllowed, permitted, type LoggedValues, type Principal } from '#core/access';
import { withoutHidden } from './without-hidden.js';

/** A value as one caller sees it. Undefined if they see nothing of it. */
export type Hide = (about: { urn: string; aspectName: string }, value: JsonObject) => JsonObject | undefined;

export const HIDE_NOTHING: Hide = (_about, value) => value;

/**
 * Runs a pure function that shows values to a caller. Where stored state decides whether they may read a URN, it is hidden at first.
 * All such URNs are then asked about at once, and the function runs again if any may be shown.
 */
export async function showing<Result>(
  { model, principal, values }: { model: Model; principal: Principal; values: LoggedValues },
  work: (hide: Hide) => Result,
): Promise<Result> {
  if (!hidesReferences(principal.readScope)) return work(HIDE_NOTHING);
  const known = new Map<string, boolean>();
  for (;;) {
    const undecided: string[] = [];
    const mayRead = (urn: string): boolean => {
      if (!known.has(urn)) {
        known.set(urn, principal.can('READ', urn));
        if (!known.get(urn) && mightBeAllowed(principal, 'READ', urn)) undecided.push(urn);
      }
      return known.get(urn) === true;
    };
    const result = work(({ urn, aspectName }, value) => withoutHidden({ model, urn, aspectName, mayRead }, value));
    const readable = await permitted(principal, 'READ', undecided, values);
    if (readable.length === 0) return result;
    for (const urn of readable) known.set(urn, true);
  }
}
