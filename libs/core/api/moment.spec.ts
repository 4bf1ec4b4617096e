import { expect, it } from '@jest/globals';
import { parseMoment } from './moment.js';

it.each([
  ['1000', { sequence: 1000 }],
  ['2024-02-29', { time: Date.UTC(2024, 1, 29) }],
  ['2026-03-01T01:00+02:00', { time: Date.UTC(2026, 1, 28, 23) }],
])('reads %s', (text, value) => expect(parseMoment(text)).toEqual({ ok: true, value }));

it.each(['2026-02-29', '2026-04-31T09:00:00Z', '2026-13-01', '2026-01-31T09:00'])('refuses %s', (text) =>
  expect(parseMoment(text).ok).toBe(false),
);
