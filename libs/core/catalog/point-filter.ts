import { Failure } from '#base/errors';
import { getOwn, isJsonObject, stringifyJson, type Json } from '#base/json';
import type { Criterion, Filter } from './filter.js';

type Test = (actual: string, wanted: string) => boolean;

function order(actual: string, wanted: string): number {
  const difference = Number(actual) - Number(wanted);
  return Number.isNaN(difference) ? Number(actual > wanted) - Number(actual < wanted) : difference;
}

const TESTS: Partial<Record<Criterion['condition'], Test>> = {
  IEQUAL: (actual, wanted) => actual.toLowerCase() === wanted.toLowerCase(),
  CONTAIN: (actual, wanted) => actual.includes(wanted),
  START_WITH: (actual, wanted) => actual.startsWith(wanted),
  END_WITH: (actual, wanted) => actual.endsWith(wanted),
  GREATER_THAN: (actual, wanted) => order(actual, wanted) > 0,
  GREATER_THAN_OR_EQUAL_TO: (actual, wanted) => order(actual, wanted) >= 0,
  LESS_THAN: (actual, wanted) => order(actual, wanted) < 0,
  LESS_THAN_OR_EQUAL_TO: (actual, wanted) => order(actual, wanted) <= 0,
};

/** Whether a timeseries point passes a filter whose fields are dotted paths into it. */
export function pointMatches(point: Json, filter: Filter): boolean {
  return (
    filter.length === 0 ||
    filter.some((group) => group.every((criterion) => holds(point, criterion) !== criterion.negated))
  );
}

function holds(point: Json, { field, condition, values }: Criterion): boolean {
  const found = valuesAt(point, field.replace(/\.keyword$/, '').split('.'));
  if (condition === 'EXISTS') return found.length > 0;
  if (condition === 'IS_NULL') return found.length === 0;
  if (condition === 'EQUAL' || condition === 'IN') return found.some((actual) => setOf(values).has(actual));
  const test = TESTS[condition];
  if (!test) throw new Failure('invalid', `the condition ${condition} does not apply to timeseries points`);
  return found.some((actual) => values.some((wanted) => test(actual, wanted)));
}

const sets = new WeakMap<readonly string[], Set<string>>();

/** Made once for all the points that a criterion is tried on. */
function setOf(values: readonly string[]): Set<string> {
  const set = sets.get(values) ?? new Set(values);
  sets.set(values, set);
  return set;
}

function valuesAt(value: Json | undefined, path: readonly string[]): string[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  const [head, ...rest] = path;
  if (head === undefined) return [typeof value === 'string' ? value : stringifyJson(value)];
  return isJsonObject(value) ? valuesAt(getOwn(value, head), rest) : [];
}
