import { expect, it } from '@jest/globals';
import { parsePastTime } from './since.js';

const THURSDAY = Date.parse('2026-01-15T10:30:00Z');

it.each([
  ['Tuesday', '2026-01-13T00:00Z'],
  ['last friday', '2026-01-09T00:00Z'],
  ['thursday', '2026-01-08T00:00Z'],
  ['today', '2026-01-15T00:00Z'],
  ['yesterday', '2026-01-14T00:00Z'],
  ['12h', '2026-01-14T22:30Z'],
  ['3 days ago', '2026-01-12T10:30Z'],
  ['2026-01-02', '2026-01-02T00:00Z'],
  ['2026-01-02T09:00:00+02:00', '2026-01-02T07:00Z'],
])('reads %s as %s', (text, time) => expect(parsePastTime(text, THURSDAY)).toBe(Date.parse(time)));

it.each(['01/02/2026', '2 months', '2026', '2026-01-02T09:00'])('refuses %s, and lists what it takes', (text) =>
  expect(() => parsePastTime(text, THURSDAY)).toThrow('a weekday'),
);

it('refuses the future, and says what time it is', () =>
  expect(() => parsePastTime('2027-01-01', THURSDAY)).toThrow('it is now 2026-01-15T10:30'));
