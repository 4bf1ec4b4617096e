import { jsonEquals, type Json } from '#base/json';
import type { Keep } from '#core/events';
import { hasSource, isEdit, itemOf, keysOf, partOf, withClaim, type Claim, type Item } from './claims.js';
import type { Place, Split } from './place.js';
import { replaces, replacesByAgreeing, type Statement } from './statement.js';

export interface Writer {
  readonly by: Statement;
  readonly keep: Keep;
}

/** One place in the values of a write that states only a part. */
export interface Versions {
  readonly before?: Json;
  readonly after?: Json;
  /** What a patch sets, whether or not that changes anything. */
  readonly named?: Json;
  /** What is in `named` even for a patch that sets nothing. */
  readonly blank?: Json;
}

function splitAt(place: Place, value: Json | undefined): Split | undefined {
  return value === undefined ? undefined : place.split(value);
}

/** The claims after a write that states a whole value, and so withdraws what it leaves out. */
export function stateWhole(place: Place, item: Item, value: Json | undefined, writer: Writer): Item {
  const split = splitAt(place, value);
  const isReplaced = (claim: Claim): boolean => replaces(writer.by, claim.by, writer.keep);
  const claims = split
    ? withClaim(item.claims, { by: writer.by, value: split.own }, isReplaced)
    : item.claims.filter((claim) => !isReplaced(claim));
  return itemOf(claims, keysOf(split, item), (key) =>
    stateWhole(place.part(key), partOf(item, key), split?.parts.get(key), writer),
  );
}

/** Whether a write that makes this item claims it. What merely holds other items stands as long as they do. */
function isClaimable(place: Place, { parts }: Split): boolean {
  return place.isListed || parts.size === 0;
}

function isNamed({ named, after, blank }: Versions): boolean {
  return jsonEquals(named, after) && !jsonEquals(named, blank);
}

/** The claims after a patch or a side effect, which states what it changes or names, and withdraws what it removes. */
export function statePart(place: Place, item: Item, versions: Versions, writer: Writer): Item {
  const { by, keep } = writer;
  if (versions.named === undefined && jsonEquals(versions.before, versions.after)) return item;
  if (versions.after === undefined || versions.before === undefined) {
    const isWhole = versions.after === undefined || isClaimable(place, place.split(versions.after));
    if (isWhole) return stateWhole(place, item, versions.after, writer);
  }

  const [before, after, named, blank] = [versions.before, versions.after, versions.named, versions.blank].map((each) =>
    splitAt(place, each),
  );
  let { claims } = item;
  const claim = { by, value: after?.own };
  if (!before) claims = claims.filter((other) => other.value !== undefined || !replaces(by, other.by, keep));
  else if (!jsonEquals(before.own, claim.value))
    claims = withClaim(claims, claim, (other) => replaces(by, other.by, keep));
  else if ((place.isListed || place.kind === 'field') && isNamed(versions))
    claims = withClaim(claims, claim, (other) => replacesByAgreeing(by, other.by, keep));
  return itemOf(claims, keysOf(after, item), (key) => {
    const at = (split: Split | undefined): Json | undefined => split?.parts.get(key);
    const inner = { before: at(before), after: at(after), named: at(named), blank: at(blank) };
    return statePart(place.part(key), partOf(item, key), inner, writer);
  });
}

/**
 * The claims after an edit. Changing a field to what its source says withdraws the person's claim.
 * Not under `nothing`: a run that agrees with an edit logs nothing there, so the source may no longer say that.
 */
export function stateEdit(place: Place, item: Item, versions: Versions, writer: Writer, wasHidden = false): Item {
  const { by, keep } = writer;
  if (!wasHidden && jsonEquals(versions.before, versions.after)) return item;
  const [before, after] = [splitAt(place, versions.before), splitAt(place, versions.after)];
  const sources = item.claims.filter((claim) => !isEdit(claim));

  let { claims } = item;
  if (!after) {
    const holds = !place.isStamp && place.kind !== 'list' && place.kind !== 'map' && hasSource(item);
    claims = holds ? [...sources, { by }] : sources;
  } else if (!jsonEquals(before?.own, after.own)) {
    const takesSource = keep !== 'nothing' && before !== undefined && jsonEquals(sources.at(-1)?.value, after.own);
    claims = isClaimable(place, after) && !takesSource ? [...sources, { by, value: after.own }] : sources;
  }
  // An item that the person puts back holds what they gave it, not all that its source had in it.
  const reveals = wasHidden || (!before && after !== undefined);
  return itemOf(claims, keysOf(after, item), (key) => {
    const inner = { before: before?.parts.get(key), after: after?.parts.get(key) };
    return stateEdit(place.part(key), partOf(item, key), inner, writer, reveals);
  });
}
