import { jsonEquals } from '#base/json';
import { NO_RUN, type Keep, type Repeat, type Slot } from '#core/events';
import { isEdit, itemDigest, keysOf, partOf, type Item } from './claims.js';
import { statementsIn } from './ledger.js';
import type { Place } from './place.js';
import { replaces, statementOf, type Statement } from './statement.js';

/** Whether the two would give the same values under this setting, whatever is written later. */
export function meanTheSame(place: Place, a: Item, b: Item, rule: { keep: Keep; stamps: boolean }): boolean {
  if (a === b || (place.isStamp && !rule.stamps)) return true;
  const [left, right] = [a, b].map(({ claims }) => {
    const last = claims.findLast((claim) => !isEdit(claim));
    return claims
      .filter((claim) => (isEdit(claim) ? !place.isStamp : rule.keep === 'sources' || claim === last))
      .map(({ by, value }) => ({ source: rule.keep === 'sources' ? [by.kind, by.name] : by.kind === 'edit', value }));
  });
  return (
    jsonEquals(left, right) &&
    [...keysOf(a, b)].every((key) => meanTheSame(place.part(key), partOf(a, key), partOf(b, key), rule))
  );
}

/** A run that sends a whole value again repeats every statement that it would replace. */
export function repeatsOfWhole(live: Slot | undefined, by: Statement, keep: Keep): Repeat[] {
  const { runId } = by;
  if (!live || runId === undefined || by.kind !== 'pipeline') return [];
  if (live.sources === null)
    return live.runId === runId || live.runId === NO_RUN ? [] : [{ sequence: live.sequence, runId, item: '' }];
  const statements = statementsIn(live);
  // An edit that only took something away has no statement, and is replaced all the same.
  const isUnlisted = keep === 'nothing' && !statements.some(({ sequence }) => sequence === live.sequence);
  return (isUnlisted ? [...statements, statementOf(live)] : statements)
    .filter((other) => other.runId !== undefined && other.runId !== runId && replaces(by, other, keep))
    .map(({ sequence }) => ({ sequence, runId, item: '' }));
}

/** The claims of other runs that a run's patch has made once more, those beneath an edit too. */
export function repeatsOfPart(before: Item, after: Item, by: Statement, path: readonly string[] = []): Repeat[] {
  const { runId } = by;
  if (before === after || runId === undefined || by.kind !== 'pipeline') return [];
  const made = after.claims.find((claim) => claim.by === by);
  const here = before.claims
    .filter((claim) => made && !after.claims.includes(claim) && jsonEquals(claim.value, made.value))
    .filter((claim) => claim.by.runId !== undefined && claim.by.runId !== runId)
    .map((claim) => ({ sequence: claim.by.sequence, runId, item: itemDigest(path) }));
  const inside = [...before.parts].flatMap(([key, part]) =>
    repeatsOfPart(part, partOf(after, key), by, [...path, key]),
  );
  return [...here, ...inside];
}
