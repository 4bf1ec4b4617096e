import type { JsonObject } from '#base/json';
import { groupBy } from '#base/multimap';
import type { AspectSpec, Model } from '#model/registry';
import type { Keep, Repeat, Slot } from '#core/events';
import { itemOf, partOf, withoutEdits, type Item } from './claims.js';
import { compose } from './compose.js';
import { readClaims, statementsIn, writeClaims } from './ledger.js';
import { Place } from './place.js';
import { stateEdit, statePart, stateWhole } from './state.js';
import { isSameSource, replaces, type Statement } from './statement.js';
import { meanTheSame, repeatsOfPart, repeatsOfWhole } from './unchanged.js';

/** The stored aspect that a write is about. */
export interface Target {
  readonly model: Model;
  readonly aspect: AspectSpec;
  readonly keep: Keep;
  readonly live: Slot | undefined;
  /** Its value. */
  readonly previous: JsonObject | undefined;
}

export interface Proposed {
  readonly by: Statement;
  /** With the patch applied, if it came as one. */
  readonly value: JsonObject;
  /** Present if the write states only what it changes, as an edit always does. */
  readonly part?: {
    /** What a patch starts from if there is no value. It does not state that. */
    readonly blank?: JsonObject;
    /** What a patch would make of that: the items that it states even if they are there already. */
    readonly named?: JsonObject;
  };
}

export interface Merged {
  /** The proposed value itself, unless others' claims change it. */
  readonly value: JsonObject;
  /** Who states what has changed, so the write is logged even if the value has not. */
  readonly isNews: boolean;
  /** The ledger to log with the value, as mutators leave it. */
  readonly sources: (value: JsonObject) => string | null;
  /** What to note if the write logs nothing. */
  readonly repeats: () => Repeat[];
}

const NO_LEDGER = (): null => null;

/** What a write makes of a value that others may have stated parts of. */
export function mergeWrite(target: Target, proposed: Proposed): Merged {
  const { live, keep } = target;
  const { by, part } = proposed;
  const isWhole = !part && by.kind !== 'edit';
  if (!isWhole || (live && sharesValue(live, by, keep))) return mergeItems(target, proposed, isWhole);
  return replaceValue(target, proposed);
}

/** A write that takes the place of all that was stated. */
export function replaceValue({ live, keep }: Target, { by, value }: Proposed): Merged {
  return { value, isNews: false, sources: NO_LEDGER, repeats: () => repeatsOfWhole(live, by, keep) };
}

/** Whether a whole value leaves anyone's claims standing, or takes over some that the setting tells apart. */
function sharesValue(live: Slot, by: Statement, keep: Keep): boolean {
  if (keep === 'sources') return statementsIn(live).some((other) => !isSameSource(by, other));
  return live.sources !== null && statementsIn(live).some((other) => !replaces(by, other, keep));
}

function mergeItems(
  { model, aspect, keep, live, previous }: Target,
  { by, value, part }: Proposed,
  isWhole: boolean,
): Merged {
  const top = Place.top(model, aspect);
  const before = readClaims(top, live);
  const versions = { before: previous ?? part?.blank, after: value, named: part?.named, blank: part?.blank };
  let after: Item;
  if (by.kind === 'edit') after = stateEdit(top, before, versions, { by, keep });
  else if (isWhole) after = stateWhole(top, before, value, { by, keep });
  else after = statePart(top, before, versions, { by, keep });

  const tellsSources =
    keep === 'sources' || (keep === 'edits' && live && statementsIn(live).some(({ kind }) => kind === 'edit'));
  const isNews = by.kind !== 'edit' && !!tellsSources && !meanTheSame(top, before, after, { keep, stamps: isWhole });
  // Sources that disagree on the order of items would otherwise log a change at every run.
  const stands = isWhole && !isNews ? previous : undefined;
  return {
    value: stands ?? compose(top, after, { sent: value, others: [previous] }) ?? value,
    isNews,
    sources: (final) => writeClaims(top, after, final, by),
    repeats: () => (isWhole ? repeatsOfWhole(live, by, keep) : repeatsOfPart(before, after, by)),
  };
}

/** Takes back what people have said at these paths and beneath them. Gives nothing if that leaves no value. */
export function withdrawEdits(
  { model, aspect, live, previous }: Target,
  by: Statement,
  paths: readonly (readonly string[])[],
): Merged | undefined {
  const top = Place.top(model, aspect);
  const before = readClaims(top, live);
  const after = withoutEditsAt(before, paths);
  const isNews = !meanTheSame(top, before, after, { keep: 'sources', stamps: false });
  const value = isNews ? compose(top, after, { others: [previous] }) : previous;
  return value && { value, isNews, sources: (final) => writeClaims(top, after, final, by), repeats: () => [] };
}

function withoutEditsAt(item: Item, paths: readonly (readonly string[])[]): Item {
  if (paths.length === 0) return item;
  if (paths.some((path) => path.length === 0)) return withoutEdits(item);
  const byKey = groupBy(paths, ([key]) => key);
  return itemOf(item.claims, item.parts.keys(), (key) =>
    withoutEditsAt(partOf(item, key), byKey.get(key)?.map((path) => path.slice(1)) ?? []),
  );
}
