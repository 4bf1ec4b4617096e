import { ok, quote, refused, type Result } from '#base/errors';
import { parseIsoTime } from '#base/time';
import type { FieldInfo } from './search-schema.js';

export const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const ISO_TIME = /^\d{4}-\d\d-\d\d(T.*)?$/;
/** Shorter numbers are more likely a year, or a date without its dashes. */
const MILLISECONDS = /^(0|-?\d{9,15})$/;

/** A value to compare a field with, written as the field's values are. */
export function checkOperand({ name, kind, valueType }: FieldInfo, value: string): Result<string> {
  const isNot = (expected: string): Result<string> => refused(`${name}: ${quote(value)} is not ${expected}`);
  if (valueType === 'date') {
    const time = MILLISECONDS.test(value) ? Number(value) : timeOf(value);
    if (Number.isNaN(time)) return isNot('a date such as 2026-01-31, or a time in milliseconds');
    return ok(new Date(time).toISOString().replace('T00:00:00.000Z', ''));
  }
  if (kind === 'flag') return /^(true|false)$/i.test(value) ? ok(value.toLowerCase()) : isNot('true or false');
  if (kind !== 'number') return ok(value);
  // A long stays as it is written, since a double would round it.
  if (NUMBER.test(value)) return ok(valueType === undefined && /^-?\d+$/.test(value) ? value : String(Number(value)));
  if (valueType !== undefined) return isNot('a number');
  return Number.isNaN(timeOf(value)) ? isNot('a number or an ISO time') : ok(String(timeOf(value)));
}

/** In UTC, unless the text has a zone. */
function timeOf(text: string): number {
  return ISO_TIME.test(text) ? parseIsoTime(/T[\d:.]+$/.test(text) ? `${text}Z` : text) : NaN;
}
