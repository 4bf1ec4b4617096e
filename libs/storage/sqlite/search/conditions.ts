import type { Condition } from '#core/catalog';
import { fold, URN, type FieldInfo, type SearchSchema } from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import { EVERYTHING, looseForm, looseKey, presenceKey, valueKey } from './keys.js';
import { anyOf, NOTHING, type Match } from './match.js';
import { hasWordsOf } from './term-match.js';

export type Comparison = Exclude<Condition, 'IN' | 'IS_NULL' | 'DESCENDANTS_INCL' | 'ANCESTORS_INCL' | 'RELATED_INCL'>;

/** One comparison of one stored field. It holds if it does for any stored value and any of `values`. */
export interface Check {
  readonly field: FieldInfo;
  readonly comparison: Comparison;
  readonly values: readonly string[];
}

/** Separates the steps of a browse path when DataHub writes it as one string. */
const PATH_SEPARATOR = '␟';
const ANY_DOCUMENT = { match: EVERYTHING, exact: false };
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const INTEGER = /^-?\d{1,30}$/;

/** What a check means, given the field's stored values. */
export function predicateOf(check: Check): (stored: readonly string[]) => boolean {
  const holds = valuePredicate(check);
  return (stored) => {
    checkInterrupt();
    if (check.field.kind !== 'path') return stored.some(holds);
    return stored.length > 0 && [...stored, PATH_SEPARATOR + stored.join(PATH_SEPARATOR)].some(holds);
  };
}

/** The documents that may pass a check. If `exact`, they all do. */
export function candidatesOf(schema: SearchSchema, check: Check): { match: Match; exact: boolean } {
  const { field, comparison, values } = check;
  const { name, lookups } = field;
  if (comparison === 'EXISTS') {
    if (name === URN) return { match: EVERYTHING, exact: true };
    const stored = field.kind !== 'flag' && field.kind !== 'number' && !name.startsWith('_');
    return stored ? { match: presenceKey(name), exact: true } : ANY_DOCUMENT;
  }
  if ((comparison !== 'EQUAL' && comparison !== 'IEQUAL') || lookups.has('none')) return ANY_DOCUMENT;
  if (field.kind === 'path' && values.some((value) => value.includes(PATH_SEPARATOR))) return ANY_DOCUMENT;
  const wanted = comparison === 'EQUAL' ? values : values.map(fold);
  if (comparison === 'IEQUAL' && !wanted.every((value) => hasLooseKey(field, value))) return ANY_DOCUMENT;
  const byValue = (value: string): Match[] => [
    valueKey(name, value),
    comparison === 'IEQUAL' ? looseKey(name, value) : NOTHING,
    lookups.has('words') ? hasWordsOf(schema, value) : NOTHING,
  ];
  return { match: anyOf(wanted.flatMap(byValue)), exact: !lookups.has('words') };
}

function hasLooseKey({ lookups, kind }: FieldInfo, folded: string): boolean {
  return (kind === 'flag' || !lookups.has('keys')) && !/^(urn:|\[)/.test(folded);
}

function valuePredicate({ comparison, values }: Check): (stored: string) => boolean {
  const folded = values.map(fold);
  const byText = (test: (stored: string, wanted: string) => boolean) => (stored: string) => {
    checkInterrupt();
    const text = fold(stored);
    return folded.some((wanted) => test(text, wanted));
  };
  const byOrder = (test: (order: number) => boolean) => (stored: string) => {
    checkInterrupt();
    return values.some((wanted) => test(compare(stored, wanted)));
  };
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
