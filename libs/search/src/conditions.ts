import type { Condition } from '#catalog';
import { EVERYTHING, hasLooseKey, looseForm, looseKey, presenceKey, valueKey } from './keys.js';
import { anyOf, type Match } from './match.js';
import type { FieldInfo } from './schema.js';
import { fold } from './words.js';

export type Comparison = Exclude<Condition, 'IN' | 'IS_NULL' | 'DESCENDANTS_INCL' | 'ANCESTORS_INCL' | 'RELATED_INCL'>;

/** One comparison of one stored field. It holds if it does for any stored value and any of `values`. */
export interface Check {
  readonly field: FieldInfo;
  readonly comparison: Comparison;
  readonly values: readonly string[];
}

/** Separates the steps of a browse path when DataHub writes it as one string. */
const PATH_SEPARATOR = '␟';
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const INTEGER = /^-?\d{1,30}$/;

/** What a check means, given the field's stored values. */
export function predicateOf(check: Check): (stored: readonly string[]) => boolean {
  const holds = valuePredicate(check);
  if (check.field.kind !== 'path') return (stored) => stored.some(holds);
  return (stored) => stored.length > 0 && [...stored, PATH_SEPARATOR + stored.join(PATH_SEPARATOR)].some(holds);
}

/** The same answer from keys alone, for the checks that have one. */
export function matchOf({ field, comparison, values }: Check): Match | undefined {
  if (comparison === 'EXISTS') return field.name === 'urn' ? EVERYTHING : presenceKey(field.name);
  if (field.kind === 'path' && values.some((value) => value.includes(PATH_SEPARATOR))) return undefined;
  if (comparison === 'EQUAL') return anyOf(values.map((value) => valueKey(field.name, value)));
  if (comparison !== 'IEQUAL') return undefined;
  const typed = values.map(fold);
  if (!typed.every((value) => hasLooseKey(field, value) && looseForm(value) === value && !value.startsWith('urn:')))
    return undefined;
  return anyOf(typed.flatMap((value) => [valueKey(field.name, value), looseKey(field.name, value)]));
}

function valuePredicate({ comparison, values }: Check): (stored: string) => boolean {
  const folded = values.map(fold);
  const byText = (test: (stored: string, wanted: string) => boolean) => (stored: string) => {
    const text = fold(stored);
    return folded.some((wanted) => test(text, wanted));
  };
  const byOrder = (test: (order: number) => boolean) => (stored: string) =>
    values.some((wanted) => test(compare(stored, wanted)));
  switch (comparison) {
    case 'EXISTS':
      return () => true;
    case 'EQUAL': {
      const wanted = new Set(values);
      return (stored) => wanted.has(stored);
    }
    case 'IEQUAL': {
      const wanted = new Set(folded);
      return (stored) => wanted.has(fold(stored)) || wanted.has(looseForm(stored));
    }
    case 'CONTAIN':
      return byText((stored, wanted) => stored.includes(wanted));
    case 'START_WITH':
      return byText((stored, wanted) => stored.startsWith(wanted));
    case 'END_WITH':
      return byText((stored, wanted) => stored.endsWith(wanted));
    case 'GREATER_THAN':
      return byOrder((order) => order > 0);
    case 'GREATER_THAN_OR_EQUAL_TO':
      return byOrder((order) => order >= 0);
    case 'LESS_THAN':
      return byOrder((order) => order < 0);
    case 'LESS_THAN_OR_EQUAL_TO':
      return byOrder((order) => order <= 0);
  }
}

/** As numbers if both are, whatever the field's type: a long without a `fieldType` counts as text. */
function compare(a: string, b: string): number {
  if (INTEGER.test(a) && INTEGER.test(b)) return Number(BigInt(a) - BigInt(b));
  if (NUMBER.test(a) && NUMBER.test(b)) return Number(a) - Number(b);
  return Number(a > b) - Number(a < b);
}
