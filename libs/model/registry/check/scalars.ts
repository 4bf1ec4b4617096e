import { didYouMean, quote } from '#base/errors';
import { isLong } from '#base/json';
import { simpleName, type EnumType, type PrimitiveName } from '#model/pdl';
import type { Validator } from './findings.js';

const NOT_FINITE = new Set<unknown>(['NaN', 'Infinity', '-Infinity']);
const NON_LATIN1 = /[\u0100-\uffff]/;

const checkInt: Validator = (value, findings) =>
  typeof value === 'number' && (value | 0) === value
    ? value
    : findings.mismatch('an int (a whole number from -2147483648 to 2147483647)', value);

const checkLong: Validator = (value, findings) => {
  if (Number.isSafeInteger(value)) return value;
  const exact = typeof value === 'number' && Number.isInteger(value) ? BigInt(value) : value;
  if (!isLong(exact)) return findings.mismatch('a long (a whole number of at most 64 bits)', value);
  return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
};

const checkNumber: Validator = (value, findings) =>
  Number.isFinite(value) || typeof value === 'bigint' || NOT_FINITE.has(value)
    ? value
    : findings.mismatch('a number', value);

const checkBytes: Validator = (value, findings) =>
  typeof value === 'string' && !NON_LATIN1.test(value)
    ? value
    : findings.mismatch('bytes (a string with one character from U+0000 to U+00FF for each byte)', value);

export const PRIMITIVE_VALIDATORS: Readonly<Record<PrimitiveName, Validator>> = {
  int: checkInt,
  long: checkLong,
  float: checkNumber,
  double: checkNumber,
  bytes: checkBytes,
  boolean: (value, findings) => (typeof value === 'boolean' ? value : findings.mismatch('true or false', value)),
  string: (value, findings) => (typeof value === 'string' ? value : findings.mismatch('a string', value)),
  null: (value, findings) => (value === null ? value : findings.mismatch('null', value)),
};

export function fixedValidator(size: number): Validator {
  return (value, findings) =>
    typeof value === 'string' && value.length !== size
      ? findings.mismatch(`exactly ${size} bytes`, value)
      : checkBytes(value, findings);
}

export function enumValidator(type: EnumType): Validator {
  const symbols = new Set(type.symbols.map(({ name }) => name));
  const name = simpleName(type.name);
  const described = `${/^[AEIOU]/.test(name) ? 'an' : 'a'} ${name}`;
  return (value, findings) => {
    if (typeof value !== 'string') return findings.mismatch(described, value);
    if (!symbols.has(value) && !findings.full)
      findings.problem(`${quote(value)} is not ${described}.${didYouMean(value, symbols)}`);
    return value;
  };
}
