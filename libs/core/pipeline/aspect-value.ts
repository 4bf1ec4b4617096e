import { LIMITS } from '#base/errors';
import { nestsDeeperThan, stringifyJson, type Json, type JsonObject } from '#base/json';
import type { AspectSpec } from '#model/registry';
import { whyTooManyColumnLinks } from '#core/indexing';
import { describeProblems, Refusal } from './refusal.js';

/** A value that is fit to store, and its text. */
export interface AspectValue {
  readonly value: JsonObject;
  readonly text: string;
  readonly warnings: readonly string[];
}

/** Every value passes through here, whether it was sent, patched, edited or made by a plugin. */
export function admitValue(aspect: AspectSpec, candidate: Json): AspectValue {
  requireShallow(aspect.name, candidate);
  const { value, problems, warnings } = aspect.check(candidate);
  if (problems.length > 0) throw new Refusal('invalid', describeProblems(aspect.name, problems).join('; '));
  // The schema has judged every known field. In an unknown one, such a number would be written as null.
  if (warnings.length > 0 && holdsInfinity(value))
    throw new Refusal('invalid', `${aspect.name}: an unknown field holds a number that is too large to store`);
  const tooManyLinks = whyTooManyColumnLinks(aspect.name, value);
  if (tooManyLinks) throw new Refusal('tooLarge', `${aspect.name}: ${tooManyLinks}`);
  const text = stringifyJson(value);
  if (isOverBytes(text, LIMITS.aspectBytes)) {
    throw new Refusal(
      'tooLarge',
      `${aspect.name}: the value is over the limit of ${LIMITS.aspectBytes / 2 ** 20} MiB for one aspect`,
    );
  }
  return { value, text, warnings: describeProblems(aspect.name, warnings) };
}

function holdsInfinity(value: Json | undefined): boolean {
  if (typeof value === 'number') return !Number.isFinite(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsInfinity);
}

export function requireShallow(name: string, value: Json): void {
  if (nestsDeeperThan(value, LIMITS.jsonDepth)) {
    throw new Refusal('invalid', `${name}: the value nests deeper than the limit of ${LIMITS.jsonDepth} levels`);
  }
}

export function isOverBytes(text: string, limit: number): boolean {
  // A UTF-16 unit is at most three bytes of UTF-8, so most text needs no counting.
  return text.length * 3 > limit && Buffer.byteLength(text) > limit;
}
