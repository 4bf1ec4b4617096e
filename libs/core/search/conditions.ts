import { columnName } from '#base/columns';
import { decodeUrnPart } from '#base/urn';
import type { Criterion } from '#core/catalog';
import { FIELD_PATHS, fold, NUMBER, URN, wildcardTest, type FieldInfo, type SearchSchema } from '#core/indexing';
import { checkInterrupt } from './interrupt.js';
import { EVERYTHING, looseForm, looseKey, presenceKey, SIMPLE_URN, valueKey } from './keys.js';
import { anyOf, NOTHING, type Match } from './match.js';
import { hasWordsOf } from './term-match.js';
import { wordsTest } from './word-patterns.js';

export type Comparison = Exclude<
  Criterion['condition'],
  'IN' | 'IS_NULL' | 'DESCENDANTS_INCL' | 'ANCESTORS_INCL' | 'RELATED_INCL'
>;

/** One comparison of one field. It holds if it does for any stored value and any of `values`. */
export interface Check {
  readonly field: FieldInfo;
  readonly comparison: Comparison;
  readonly values: readonly string[];
  readonly upTo?: Criterion['upTo'];
  /** Of a map: only the values under this key are compared. */
  readonly key?: string;
}

/** Separates the steps of a browse path when DataHub writes it as one string. */
const PATH_SEPARATOR = '␟';
const ANY_DOCUMENT = { match: EVERYTHING, exact: false };
const COLUMN_FIELDS = [FIELD_PATHS, 'fieldPath'];
const INTEGER = /^-?\d{1,30}$/;

/** What a check means, given the field's stored values. */
export function predicateOf(check: Check): (stored: readonly string[]) => boolean {
  const holds = valuePredicate(check);
  const key = check.key === undefined ? undefined : `${check.key}=`;
  return (stored) => {
    checkInterrupt();
    if (key)
      return stored.some((entry) => fold(entry.slice(0, key.length)) === fold(key) && holds(entry.slice(key.length)));
    if (check.field.kind !== 'path') return stored.some(holds);
    return stored.length > 0 && [...stored, joinedPath(stored)].some(holds);
  };
}

/** A path is compared step by step, and also as this one value. */
export function joinedPath(steps: readonly string[]): string {
  return PATH_SEPARATOR + steps.join(PATH_SEPARATOR);
}

/** The documents that may pass a check. If `exact`, they all do. */
export function candidatesOf(schema: SearchSchema, check: Check): { match: Match; exact: boolean } {
  const { field, comparison, values } = check;
  const { name, lookups } = field;
  const present = hasPresenceKey(field) ? { match: presenceKey(name), exact: false } : ANY_DOCUMENT;
  if (comparison === 'EXISTS') {
    if (name === URN) return { match: EVERYTHING, exact: true };
    return { ...present, exact: hasPresenceKey(field) && check.key === undefined };
  }
  if ((comparison !== 'EQUAL' && comparison !== 'IEQUAL') || lookups.has('none')) return present;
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

function hasPresenceKey({ name, kind, valueType }: FieldInfo): boolean {
  return valueType !== undefined || (kind !== 'flag' && kind !== 'number' && name !== URN && !name.startsWith('_'));
}

function hasLooseKey({ lookups, kind }: FieldInfo, folded: string): boolean {
  return (kind === 'flag' || !lookups.has('keys')) && !/^(urn:|\[)/.test(folded);
}

function valuePredicate(check: Check): (stored: string) => boolean {
  const { field, comparison, values, upTo } = check;
  const folded = values.map(fold);
  const byTests = (tests: readonly ((folded: string) => boolean)[]) => {
    const plainly = values.map((value) => isPlainlyMeant(check, value));
    return (stored: string) => {
      checkInterrupt();
      return tests.some((test, at) => test(fold(plainly[at] ? plainForm(field.name, stored) : stored)));
    };
  };
  const byText = (test: (stored: string, wanted: string) => boolean) =>
    byTests(folded.map((wanted) => (stored) => test(stored, wanted)));
  const compare = orderOf(field, check.key);
  const isInRange = (stored: string): boolean => !upTo || compare(stored, upTo.value) < Number(upTo.inclusive);
  const byOrder = (test: (order: number) => boolean) => (stored: string) => {
    checkInterrupt();
    return values.some((wanted) => test(compare(stored, wanted))) && isInRange(stored);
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
    case 'MATCHES':
      return byTests(values.map((pattern) => wildcardTest(pattern, 'value')));
    case 'HAS_WORDS': {
      const tests = values.map(wordsTest);
      return (stored) => tests.some((test) => test(stored));
    }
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

/** A value as people see it: a column's plain name, or the end of a tag's or an owner's URN. */
export function plainForm(field: string, stored: string): string {
  if (COLUMN_FIELDS.includes(field)) return columnName(stored);
  return field === URN ? stored : decodeUrnPart(SIMPLE_URN.exec(stored)?.[1] ?? stored);
}

/** Whether a piece of text is looked for in `plainForm`. One that has some of the syntax is looked for in the value as stored. */
export function isPlainlyMeant({ field, comparison }: Check, wanted: string): boolean {
  if (COLUMN_FIELDS.includes(field.name)) return !/[[\]%]/.test(wanted);
  return comparison === 'MATCHES' && !wanted.includes(':');
}

/**
 * Gives -1, 0 or 1. Two numbers compare as numbers unless a definition says that they are text: a long without a `fieldType` counts
 * as text too. In a map, where any text may stand, a word is neither above nor below a number.
 */
function orderOf({ valueType, kind }: FieldInfo, key: string | undefined): (stored: string, wanted: string) => number {
  const asText = (a: string, b: string): number => Number(a > b) - Number(a < b);
  if (valueType !== undefined && kind !== 'number') return asText;
  return (a, b) => {
    if (INTEGER.test(a) && INTEGER.test(b)) return Math.sign(Number(BigInt(a) - BigInt(b)));
    if (NUMBER.test(a) && NUMBER.test(b)) return Math.sign(Number(a) - Number(b));
    return key !== undefined && NUMBER.test(b) ? NaN : asText(a, b);
  };
}
