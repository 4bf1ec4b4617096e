import { LIMITS } from '#base/errors';
import { isAllowed, type Principal } from '#core/access';
import type { BoundModel } from '#core/catalog';
import { keyText, type AspectKey, type Draft, type KeysToLoad, type Outcome, type Repeat } from '#core/events';
import { isRejected, type Checked } from './check.js';
import { CommitHooks } from './commit-hooks.js';
import { KeyMap } from './key-map.js';
import { Overlay } from './overlay.js';
import type { StateView } from './stored-state.js';
import { decideUnit } from './unit.js';
import { keysToJudge, statedAt } from './write-access.js';
import { keyOf } from './write.js';

export interface CheckedRequest {
  readonly actor: string;
  /** A rejection tells only of what this principal may read. Without one, of anything. */
  readonly reader?: Principal;
  /** Each unit is all or nothing: an atomic request is one unit, and otherwise each proposal is its own. */
  readonly units: readonly (readonly Checked[])[];
}

export interface Decision {
  /** For each unit, one for each of its proposals. */
  readonly outcomes: readonly (readonly Outcome[])[];
  readonly drafts: readonly Draft[];
  readonly repeats: readonly Repeat[];
}

/** A small patch can log a large value, so only deciding shows that a group must be split. One request never throws this. */
export class GroupTooLarge extends Error {}

/** What these requests are sure to read, and some likely keys besides, so that the first load is usually the only one. */
export function keysToPrefetch(requests: readonly CheckedRequest[], likely: readonly AspectKey[] = []): KeysToLoad {
  const keys = new KeyMap<AspectKey>();
  const entities = new Set<string>();
  for (const key of likely) keys.set(key, key);
  const note = (checked: Checked): void => {
    if (isRejected(checked)) return;
    if (checked.action.kind === 'deleteEntity' || checked.action.kind === 'deletePoints') entities.add(checked.urn);
    if (checked.action.kind === 'deletePiece') for (const point of checked.action.points) keys.set(point, point);
    if (checked.action.kind === 'plan') for (const key of checked.action.keys) keys.set(key, key);
    for (const key of keysToJudge(checked.principal, checked.urn)) keys.set(key, key);
    const entityKey = keyOf(checked);
    keys.set(entityKey, entityKey).set(checked, checked);
  };
  for (const { units } of requests) for (const unit of units) unit.forEach(note);
  return { keys: keys.values(), entities: [...entities] };
}

/** What a group of requests changes, each seeing those before it. Pure and synchronous. */
export function decide(
  bound: BoundModel,
  state: StateView,
  requests: readonly CheckedRequest[],
  time: number,
): Decision[] {
  const group = new Overlay(state);
  return requests.map((request) => {
    if (group.size > LIMITS.requestBytes) throw new GroupTooLarge();
    return decideRequest(bound, group, request, time);
  });
}

function decideRequest(
  bound: BoundModel,
  group: Overlay,
  { actor, reader, units }: CheckedRequest,
  time: number,
): Decision {
  const [requestStart, firstDraft, firstRepeat] = [group.head, group.drafts.length, group.repeats.length];
  const stamp = { time, actor };
  let keys: KeyMap<true> | undefined;
  const requested = (key: AspectKey): boolean => (keys ??= keysOf(units)).get(key) ?? false;

  const canRead = reader && ((urn: string): boolean => isAllowed(reader, 'READ', urn, statedAt(group)));

  const sizeLimit = group.size + LIMITS.loggedBytesPerRequest;
  const decideAlone = (unit: readonly Checked[]): Outcome[] => {
    const overlay = new Overlay(group);
    const [first] = unit;
    const hooks = new CommitHooks(
      bound,
      overlay,
      stamp,
      canRead,
      first && !isRejected(first) ? first.hiding : undefined,
    );
    const ended = decideUnit(
      { bound, overlay, hooks, stamp, requestStart, requested, bytesLeft: sizeLimit - group.size },
      unit,
    );
    if (ended[0]?.status !== 'rejected') group.merge(overlay);
    return ended;
  };

  const outcomes = units.map(decideAlone);
  for (const index of worthRetrying(units, outcomes)) outcomes[index] = decideAlone(units[index] ?? []);
  return { outcomes, drafts: group.drafts.slice(firstDraft), repeats: group.repeats.slice(firstRepeat) };
}

function keysOf(units: CheckedRequest['units']): KeyMap<true> {
  const keys = new KeyMap<true>();
  for (const unit of units) for (const checked of unit) if (!isRejected(checked)) keys.set(checked, true);
  return keys;
}

/**
 * Connectors send some values just before what they depend on, such as a structured property before its definition. So a
 * lone proposal that was found invalid is decided once more after the rest, unless a later one is about the same aspect
 * or deletes from its entity.
 */
function worthRetrying(units: CheckedRequest['units'], outcomes: Decision['outcomes']): number[] {
  const isInvalid = ([outcome, ...others]: readonly Outcome[]): boolean =>
    others.length === 0 &&
    outcome?.status === 'rejected' &&
    outcome.rejection.stage === 'decide' &&
    outcome.rejection.code === 'invalid';
  if (!outcomes.slice(0, -1).some(isInvalid)) return [];

  const later = new Set<string>();
  const indexes: number[] = [];
  for (const [index, unit] of [...units.entries()].reverse()) {
    for (const checked of unit) {
      if (isRejected(checked)) continue;
      if (isInvalid(outcomes[index] ?? []) && !later.has(keyText(checked)) && !later.has(checked.urn))
        indexes.push(index);
      later.add(checked.changeType === 'DELETE' ? checked.urn : keyText(checked));
    }
  }
  return indexes.reverse();
}
