import { ok, quote, refused, type Result } from '#base/errors';
import { parseIsoTime } from '#base/time';

/** A place in the log: just after a sequence, or as it stood at a time in epoch milliseconds. */
export type Moment = { readonly sequence: number } | { readonly time: number };

const ISO_TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

/** Reads a sequence or an ISO time. A date alone is its midnight in UTC. */
export function parseMoment(text: string): Result<Moment> {
  if (/^\d{1,15}$/.test(text)) return ok({ sequence: Number(text) });
  // A plus sign that was not percent-encoded arrives as a space.
  const iso = text.replace(/ (?=\d\d:\d\d$)/, '+');
  const time = ISO_TIME.test(iso) ? parseIsoTime(iso) : NaN;
  return Number.isNaN(time)
    ? refused(`${quote(text)} is neither a sequence nor an ISO time with a zone, such as 2026-01-31T09:00:00Z`)
    : ok({ time });
}

export function isAtOrBefore(written: { readonly sequence: number; readonly time: number }, moment: Moment): boolean {
  return 'sequence' in moment ? written.sequence <= moment.sequence : written.time <= moment.time;
}

export function formatMoment(moment: Moment): string {
  return 'sequence' in moment ? String(moment.sequence) : new Date(moment.time).toISOString();
}
