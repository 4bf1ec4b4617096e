import { jsonEquals, parseStored, type JsonObject } from '#base/json';
import type { AspectSpec, Model } from '#model/registry';
import type { Keep, Repeat, Slot } from '#core/events';
import { isEdit, itemDigest, itemOf, keysOf, partOf, standing, type Claim, type Item } from './claims.js';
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
    const isUntouched = gained.every(
      (claim) => (holds(now, claim) && !isRepeated(claim.by.sequence, path)) || hasLapsed(claim, after, now),
    );
    let { claims } = now;
    if (isUntouched) {
      const left = claims.filter((claim) => !holds({ claims: gained }, claim));
      // A removal that outlasted the run would not have lapsed while the source that the run took away still stood.
      const tookSource = before.claims.some((claim) => !isEdit(claim) && !holds(after, claim));
      const lost = before.claims.filter(
        (claim) =>
          (!holds(after, claim) || (tookSource && hasLapsed(claim, after, now))) &&
          !left.some(
            (other) => isSameSource(other.by, claim.by) || (!holds(after, other) && supersedes(other, claim, keep)),
          ) &&
          !wholes.some((whole) => replaces(whole, claim.by, keep)),
      );
      claims = lost.reduce((all, claim) => withRestored(all, claim, before, keep), left);
    }
    const item = itemOf(claims, keysOf(now, before, after), (key) =>
      undo(place.part(key), partOf(now, key), partOf(before, key), partOf(after, key), wholes, [...path, key]),
    );
    // A removal that is put back lapses at once if nobody states the item, which is no change.
    found.changed ||=
      !place.isStamp && (item.claims.length !== now.claims.length || item.claims.some((claim) => !holds(now, claim)));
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

/** A removal that went because the sources stopped sending the item has settled nothing, unlike one that a person took back. */
function hasLapsed(claim: Claim, after: Item, now: Item): boolean {
  return claim.value === undefined && !now.claims.some((other) => isEdit(other) || holds(after, other));
}

/** Puts a claim back over those that it stood over and that still say the same. The others keep their order, above it. */
function withRestored(claims: readonly Claim[], claim: Claim, before: Item, keep: Keep): Claim[] {
  const beneath = before.claims.slice(0, before.claims.indexOf(claim));
  const at = claims.findLastIndex(({ by, value }) =>
    beneath.some((old) => jsonEquals(old.value, value) && replacesByAgreeing(by, old.by, keep)),
  );
  return claims.toSpliced(at + 1, 0, claim);
}

function supersedes(later: Claim, claim: Claim, keep: Keep): boolean {
  return (jsonEquals(later.value, claim.value) ? replacesByAgreeing : replaces)(later.by, claim.by, keep);
}

function holds({ claims }: Pick<Item, 'claims'>, { by }: Claim): boolean {
  return claims.some((claim) => claim.by.sequence === by.sequence);
}
