import { knownCount, scopeOf, type Measured } from '#core/profile';
import type { Long } from '../api/timeseries.js';
import { formatDate } from '../ui/time.js';

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

/** Every digit that was sent, however small the number. */
export function formatFigure(figure: Long): string {
  return figure.toLocaleString(undefined, { maximumSignificantDigits: 21 });
}

export function formatCount(count: Long): string {
  return knownCount(count)?.toLocaleString() ?? 'unknown';
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), BYTE_UNITS.length - 1);
  return `${(bytes / 1000 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 })} ${BYTE_UNITS[power]}`;
}

/** A mean is stored as text, often with sixteen digits. */
export function rounded(figure: string | undefined): string | undefined {
  const number = Number(figure);
  if (!figure?.trim() || !Number.isFinite(number) || Math.abs(number) > Number.MAX_SAFE_INTEGER) return figure;
  const digits = Math.abs(number) < 1000 ? { maximumSignificantDigits: 6 } : { maximumFractionDigits: 2 };
  return number.toLocaleString(undefined, digits);
}

/** Connectors count by UTC days, which west of Greenwich would otherwise show a day early. */
function inUtc(time: number, options: Intl.DateTimeFormatOptions): string {
  return formatDate(time, { ...options, timeZone: 'UTC' });
}

export const utcDay = (time: number): string => inUtc(time, { dateStyle: 'medium' });
export const utcTime = (time: number): string => `${inUtc(time, { dateStyle: 'medium', timeStyle: 'short' })} UTC`;

/** The period that starts at this time, as exactly as its length calls for. */
export function periodAt(time: number, { unit, multiple = 1 }: Measured['eventGranularity'] = {}): string {
  if (unit === undefined) return `as of ${utcTime(time)}`;
  if (multiple === 1 && unit === 'DAY') return `${utcDay(time)} UTC`;
  if (multiple === 1 && unit === 'MONTH') return inUtc(time, { month: 'long', year: 'numeric' });
  const start = ['SECOND', 'MINUTE', 'HOUR'].includes(unit) ? utcTime(time) : `${utcDay(time)} UTC`;
  return `${lengthOf({ unit, multiple })} from ${start}`;
}

/** "day", or "6 hours". */
export function lengthOf({ unit = '', multiple = 1 }: NonNullable<Measured['eventGranularity']>): string {
  return multiple === 1 ? unit.toLowerCase() : `${multiple} ${unit.toLowerCase()}s`;
}

/** How much of the table a point is about, with the source's own words for a part. */
export function scopeLabel(point: Measured): string {
  const { partition = '' } = point.partitionSpec ?? {};
  return {
    table: 'Whole table',
    partition: `Partition ${partition}`,
    sample: partition.replace(/^SAMPLE/, 'Sample'),
    query: `Query ${partition}`,
  }[scopeOf(point)].trim();
}
