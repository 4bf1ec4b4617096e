import { quote } from '#base/errors';
import { parseIsoTime } from '#base/time';
import type { Slot } from '#core/events';
import { Refusal } from './refusal.js';

export interface Conditions {
  /** -1 means that the aspect must not exist. */
  readonly version?: number;
  readonly modifiedSince?: number;
  readonly unmodifiedSince?: number;
  /** `If-None-Match: *`: a create that finds its target taken ends as unchanged. */
  readonly dropConflict?: boolean;
}

const NONE: Conditions = {};

/** Reads DataHub's conditional headers, whose names ignore case. Other headers mean nothing here. */
export function readConditions(headers: Readonly<Record<string, string>> | undefined): Conditions {
  if (!headers) return NONE;
  const byName = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const read = (name: string, shape: RegExp, parse: (text: string) => number, expected: string): number | undefined => {
    const text = byName.get(name.toLowerCase());
    if (text === undefined) return undefined;
    const value = shape.test(text) ? parse(text) : NaN;
    if (Number.isNaN(value)) throw new Refusal('invalid', `headers.${name}: ${quote(text)} is not ${expected}`);
    return value;
  };
  const instant = (name: string): number | undefined =>
    read(name, /^\d{4}-.*T.*(Z|[+-]\d\d:\d\d)$/, parseIsoTime, 'an ISO time such as 2026-01-02T03:04:05Z');
  return {
    version: read('If-Version-Match', /^(-1|\d{1,16})$/, Number, 'a version, or -1 for none'),
    modifiedSince: instant('If-Modified-Since'),
    unmodifiedSince: instant('If-Unmodified-Since'),
    dropConflict: byName.get('if-none-match') === '*',
  };
}

/** `live` is the stored aspect, if there is one. */
export function requireConditions(conditions: Conditions, aspectName: string, live: Slot | undefined): void {
  if (conditions === NONE) return;
  const { version, modifiedSince, unmodifiedSince } = conditions;
  const fail = (header: string, found: (slot: Slot) => string): never => {
    throw new Refusal(
      'precondition',
      `${aspectName}: ${header} does not hold: ${live ? found(live) : 'the aspect does not exist'}`,
    );
  };
  const written = ({ time }: Slot): string => `it was last written at ${new Date(time).toISOString()}`;
  if (version !== undefined && version !== (live?.version ?? -1))
    fail(`If-Version-Match ${version}`, (slot) => `the version is ${slot.version}`);
  if (modifiedSince !== undefined && !(live && live.time > modifiedSince)) fail('If-Modified-Since', written);
  if (unmodifiedSince !== undefined && live && live.time > unmodifiedSince) fail('If-Unmodified-Since', written);
}
