import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { applyPatch } from '#core/patch';
import { operationsBetween } from './operations-between.js';

/** As the server applies it, to an aspect whose plain patches would address `tags` by key. */
const patched = (previous, operations) =>
  applyPatch({
    aspect: { name: 'globalTags', record: { kind: 'record', name: 'Probe', fields: [] } },
    model: { resolve: () => undefined },
    previous,
    patch: { patch: operations, arrayPrimaryKeys: {}, forceGenericPatch: true },
    stamp: { time: 0, actor: 'urn:li:corpuser:a' },
  });

it('gives a patch that turns one value into the other', () => {
  const items = fc.array(fc.constantFrom('a', 'b', 'c', { tag: 'x' }, { tag: 'y' }), { maxLength: 6 });
  const map = fc.dictionary(fc.constantFrom('0', 'a/b', '~', '-'), fc.constantFrom('a', 'b', ['c']), {
    noNullPrototype: true,
  });
  const value = fc.record(
    { tags: items, map, text: fc.constantFrom('a', 'b') },
    { requiredKeys: ['tags'], noNullPrototype: true },
  );
  fc.assert(
    fc.property(value, value, (before, after) => {
      expect(patched(before, operationsBetween(before, after))).toEqual({ ok: true, value: after });
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('never sends back what a read mutator has masked', () => {
  const stored = { score: 1, sample: 'a@b.c', rows: ['d@e.f', 'plain'] };
  const read = { score: 1, sample: '***', rows: ['***', 'plain'] };
  expect(patched(stored, operationsBetween(read, { ...read, score: 2, rows: ['***'] })).value).toEqual({
    ...stored,
    score: 2,
    rows: ['d@e.f'],
  });
  expect(patched(stored, operationsBetween(read, { ...read, rows: ['plain'] })).ok).toBe(false);
});
