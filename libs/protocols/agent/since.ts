import { z } from 'zod';
import { Failure, quote } from '#base/errors';
import { parseMoment } from '#core/api';

const DAY_MS = 86_400_000;
const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };
const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const FORMS =
  'a date (2026-01-31), a time with a zone (2026-01-31T09:00:00Z), an age (12h, 3d, 2w), today, yesterday or a weekday';

export const pastTime = z.string().trim().max(100).describe(`In UTC: ${FORMS}.`);

/** An assistant often does not know today's date. A day starts at midnight UTC, and a weekday is the last one before today. */
export function parsePastTime(text: string, now = Date.now()): number {
  const time = timeIn(text, now);
  if (time === undefined) throw new Failure('invalid', `${quote(text)} is not a time. Give ${FORMS}`);
  if (time > now)
    throw new Failure('invalid', `${quote(text)} is in the future: it is now ${new Date(now).toISOString()}`);
  return time;
}

function timeIn(text: string, now: number): number | undefined {
  const word = text.toLowerCase().replace(/^last /, '');
  const midnight = now - (now % DAY_MS);
  if (word === 'today' || word === 'yesterday') return midnight - (word === 'today' ? 0 : DAY_MS);
  const weekday = WEEKDAYS.indexOf(word);
  if (weekday >= 0) return midnight - ((new Date(now).getUTCDay() - weekday + 7) % 7 || 7) * DAY_MS;
  const [, count, unit = ''] = /^(\d{1,4}) ?(m|h|d|w|minutes?|hours?|days?|weeks?)(?: ago)?$/.exec(word) ?? [];
  if (count) return now - Number(count) * (UNIT_MS[unit.charAt(0)] ?? 0);
  const moment = parseMoment(text);
  return moment.ok && 'time' in moment.value ? moment.value.time : undefined;
}
