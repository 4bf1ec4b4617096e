import type { Principal } from '#core/access';
import { ok, quote, refused, type Result } from '#base/errors';
import type { ReadAspect } from './read-aspect.js';

/** A place in the log: just after a sequence, or as it stood at a time in epoch milliseconds. */
export type Moment = { readonly sequence: number } | { readonly time: number };

const ISO_TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

/** Reads a sequence or an ISO time. A date alone is its midnight in UTC. */
export function parseMoment(text: string): Result<Moment> {
  if (/^\d{1,15}$/.test(text)) return ok({ sequence: Number(text) });
  // A plus sign that was not percent-encoded arrives as a space.
  const iso = text.replace(/ (?=\d\d:\d\d$)/, '+');
  const time = ISO_TIME.test(iso) ? Date.parse(iso) : NaN;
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

/** Values that are no longer current. Only the log has them, so a broker asks the coordinator with the caller's credential. */
export abstract class Past {
  /** The entity's versioned aspects at that moment. Throws a `gone` failure for a moment before the trim horizon. */
  abstract entityAsOf(principal: Principal, urn: string, moment: Moment): Promise<ReadAspect[]>;

  /** 0 is the current version; -1 is the one before it, and so on. */
  abstract version(
    principal: Principal,
    urn: string,
    aspectName: string,
    version: number,
  ): Promise<ReadAspect | undefined>;
}
