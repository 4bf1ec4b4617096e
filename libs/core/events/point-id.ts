import { createHash } from 'node:crypto';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '#base/json';

const LONG_MIN = -(2n ** 63n);
const LONG_MAX = 2n ** 63n - 1n;

/** Inclusive bounds on `timestampMillis`. */
export interface TimeRange {
  readonly start?: number | bigint;
  readonly end?: number | bigint;
}

/** DataHub's identity of a point within one entity's aspect. Ids sort by `timestampMillis`, as ASCII text. */
export function pointIdOf(point: JsonObject): string {
  const partition = isJsonObject(point.partitionSpec) ? point.partitionSpec : {};
  const identity = [point.eventGranularity, point.messageId, partition.partition, partition.timePartition];
  const hash = createHash('sha256')
    .update(stringifyJson(identity.map(sortKeys)))
    .digest('base64url');
  return `${timePrefix(point.timestampMillis as number | bigint)}.${hash.slice(0, 22)}`;
}

/** The ids of the points in a range are those with `from <= id < before`. */
export function pointIdBounds({ start = LONG_MIN, end = LONG_MAX }: TimeRange): { from: string; before: string } {
  return { from: timePrefix(start), before: `${timePrefix(end)}/` };
}

function timePrefix(time: number | bigint): string {
  const whole = typeof time === 'bigint' ? time : BigInt(Math.trunc(time));
  const clamped = whole < LONG_MIN ? LONG_MIN : whole > LONG_MAX ? LONG_MAX : whole;
  return (clamped - LONG_MIN).toString(16).padStart(16, '0');
}

function sortKeys(value: Json | undefined): unknown {
  if (!isJsonObject(value)) return value ?? null;
  return Object.keys(value)
    .sort()
    .map((key) => [key, sortKeys(value[key])]);
}
