import { jsonEquals, parseStored, type JsonObject } from '#base/json';
import type { AspectSpec, Model } from '#model/registry';
import type { Keep, Repeat, Slot } from '#core/events';
import { itemDigest, itemOf, keysOf, partOf, standing, type Claim, type Item } from './claims.js';
import { compose } from './compose.js';
import { readClaims, writeClaims } from './ledger.js';
import { Place } from './place.js';
import { isSameSource, replaces, replacesByAgreeing, statementOf, type Statement } from './statement.js';

/** One key before and after some changes of a run that follow each other. */
export interface UndoStep {
  readonly before: Slot | undefined;
  readonly after: Slot;
}

export interface UndoOrder {
  readonly model: Model;
  readonly aspect: AspectSpec;
  readonly keep: Keep;
  readonly current: Slot | undefined;
  /** The latest first. */
  readonly steps: readonly UndoStep[];
  /** Of the run's changes. */
  readonly repeats: readonly Repeat[];
}

export interface UndoneItems {
  /** Absent if there is nothing to take back or to restore. Without a value, nobody states any of the aspect any more. */
  readonly change?: { readonly value?: JsonObject; readonly sources: (value: JsonObject) => string | null };
  /** Some item that the run changed is not as it was before. */
  readonly isPartial: boolean;
  /** A later run that sent some of it again. */
  readonly repeat?: Repeat;
}

/** Takes back the claims that a run made and restores those that it replaced, wherever nothing later has settled the item. */
export function undoItems({ model, aspect, keep, current, steps, repeats }: UndoOrder): UndoneItems {
  const top = Place.top(model, aspect);
  const noted = new Map(repeats.map((repeat) => [`${repeat.sequence} ${repeat.item}`, repeat]));
  const found: { changed: boolean; isPartial: boolean; repeat?: Repeat } = { changed: false, isPartial: false };
  const isRepeated = (sequence: number, path?: readonly string[]): boolean => {
    if (noted.size === 0) return false;
    const repeat = noted.get(`${sequence} `) ?? (path && noted.get(`${sequence} ${itemDigest(path)}`));
    found.repeat ??= repeat;
    return repeat !== undefined;
  };

  const undo = (place: Place, now: Item, before: Item, after: Item, wholes: Statement[], path: string[]): Item => {
    const gained = after.claims.filter((claim) => !holds(before, claim));
    const isUntouched = gained.every((claim) => holds(now, claim) && !isRepeated(claim.by.sequence, path));
    let { claims } = now;
    if (isUntouched) {
      const left = claims.filter((claim) => !holds({ claims: gained }, claim));
      const lost = before.claims.filter(
        (claim) =>
          !holds(after, claim) &&
          !left.some(
            (other) => isSameSource(other.by, claim.by) || (!holds(after, other) && supersedes(other, claim, keep)),
          ) &&
          !wholes.some((whole) => replaces(whole, claim.by, keep)),
      );
      const earlier = before.claims.filter((claim) => lost.includes(claim) || holds({ claims: left }, claim));
      claims = [...earlier, ...left.filter((claim) => !holds(before, claim))];
      found.changed ||= !place.isStamp && gained.length + lost.length > 0;
    }
    const item = itemOf(claims, keysOf(now, before, after), (key) =>
      undo(place.part(key), partOf(now, key), partOf(before, key), partOf(after, key), wholes, [...path, key]),
    );
    if (!place.isStamp && (place.isListed || place.kind === 'field')) {
      const [was, made, is] = [before, after, item].map((each) => standing(place, each)?.value);
      found.isPartial ||= !jsonEquals(was, made) && !jsonEquals(was, is);
    }
    return item;
  };

  let item = readClaims(top, current);
  for (const { before, after } of steps) {
    // Only a whole value claims the top. One that came later has left out whatever the run had removed.
    const wholes = item.claims.map(({ by }) => by).filter(({ sequence }) => sequence > after.sequence);
    if (isRepeated(after.sequence)) wholes.push(statementOf(after));
    item = undo(top, item, readClaims(top, before), readClaims(top, after), wholes, []);
  }

  const { changed, ...outcome } = found;
  if (!changed) return outcome;
  const slots = [current, ...steps.map(({ before }) => before)];
  const others = slots.map((slot) => (slot?.value == null ? undefined : parseStored(slot.value)));
  const sources = (final: JsonObject): string | null => writeClaims(top, item, final);
  return { ...outcome, change: { value: compose(top, item, { others }), sources } };
}

function supersedes(later: Claim, claim: Claim, keep: Keep): boolean {
  return (jsonEquals(later.value, claim.value) ? replacesByAgreeing : replaces)(later.by, claim.by, keep);
}

function holds({ claims }: Pick<Item, 'claims'>, { by }: Claim): boolean {
  return claims.some((claim) => claim.by.sequence === by.sequence);
}
