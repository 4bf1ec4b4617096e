import type { ReactNode } from 'react';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const WEEK = 7 * 86_400_000;

/** A stored long need not be a time that `Date` can hold. */
export function formatDate(time: number, options: Intl.DateTimeFormatOptions): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? String(time) : date.toLocaleString(undefined, options);
}

export const formatTime = (time: number): string => formatDate(time, { dateStyle: 'medium', timeStyle: 'medium' });

export function formatDuration(length: number): string {
  const [unit, size] = UNITS.find(([, size]) => length >= size) ?? ['second', 1000];
  return (length / size).toLocaleString(undefined, {
    style: 'unit',
    unit,
    unitDisplay: 'long',
    maximumSignificantDigits: 3,
  });
}

function ago(time: number): string {
  const elapsed = Date.now() - time;
  if (elapsed > WEEK || elapsed < -60_000) return formatDate(time, { dateStyle: 'medium' });
  const unit = UNITS.find(([, length]) => elapsed >= length);
  return unit ? new Intl.RelativeTimeFormat('en').format(-Math.floor(elapsed / unit[1]), unit[0]) : 'just now';
}

export function Ago({ time }: { time: number }): ReactNode {
  return (
    <span className="muted nowrap" title={formatTime(time)}>
      {ago(time)}
    </span>
  );
}
