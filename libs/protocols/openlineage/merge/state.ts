import { createHash } from 'node:crypto';
import { parseJson, stringifyJson } from '#base/json';
import { pointIdOf, type Planner } from '#core/events';

// Every state only ever moves towards a later time or a larger set. That is why neither order nor repeats can matter.

export const STATE_ASPECT = 'openLineageState';
const POINT = { timestampMillis: 0 };
const POINT_ID = pointIdOf(POINT);

/** A value with the time of the event that said it. */
export interface Stamped<Value> {
  readonly at: number;
  readonly value: Value;
}

export function readState<State>(planner: Planner, urn: string): State | undefined {
  const text = planner.read(urn, STATE_ASPECT, POINT_ID)?.state;
  return typeof text === 'string' ? (parseJson(text) as State) : undefined;
}

/** Lets `change` work on an entity's state, and writes that if it is new or different. Calls for one URN must not nest. */
export function withState<State, Result>(
  planner: Planner,
  urn: string,
  blank: () => State,
  change: (state: State) => Result,
): Result {
  const before = planner.read(urn, STATE_ASPECT, POINT_ID)?.state;
  const state = typeof before === 'string' ? (parseJson(before) as State) : blank();
  const result = change(state);
  const after = stringifyJson(state);
  if (after !== before) planner.put(urn, STATE_ASPECT, { ...POINT, state: after });
  return result;
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(stringifyJson(value)).digest('hex').slice(0, 32);
}

/** The later of the two, or `known` if nothing is said. A tie is broken by content, so that arrival never decides. */
export function later<Value>(
  known: Stamped<Value> | undefined,
  at: number,
  value: Value | undefined,
): Stamped<Value> | undefined {
  if (value === undefined || (known && known.at > at)) return known;
  return known?.at === at && digestOf(known.value) >= digestOf(value) ? known : { at, value };
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function sortedSet(items: Iterable<string>): string[] {
  return [...new Set(items)].sort();
}
