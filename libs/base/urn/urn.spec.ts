import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { encodeUrnPart, entityTypeOf, formatUrn, parseUrn, partsOf } from './urn.js';

const seeded = { seed: 20_240_612, numRuns: 500 };
const awkward = fc.string({ minLength: 1, unit: fc.constantFrom(...'ab(),:%+ /␟表😀') });
const entityType = fc.stringMatching(/^[a-z]\w{0,10}$/);
const { urn } = fc.letrec<{ urn: { type: string; parts: string[] }; part: string }>((tie) => ({
  urn: fc.record({ type: entityType, parts: fc.array(tie('part'), { minLength: 1, maxLength: 4 }) }),
  part: fc.oneof(
    { maxDepth: 3 },
    awkward.map(encodeUrnPart),
    tie('urn').map(({ type, parts }) => formatUrn(type, parts)),
  ),
}));

describe('parseUrn', () => {
  it.each([
    ['urn:li:tag:a, b:c', ['a, b:c']],
    ['urn:li:tag:(a)', ['a']],
    ['urn:li:tag:a%2Cb', ['a%2Cb']],
    ['urn:li:x', []],
    ['urn:li:dataJob:(urn:li:dataFlow:(cron,nightly,prod),load)', ['urn:li:dataFlow:(cron,nightly,prod)', 'load']],
  ])('splits %s', (text, parts) => {
    expect(parseUrn(text)).toMatchObject({ ok: true, value: { parts } });
  });

  it.each([
    ['urn:li:Tag:a', 'expected urn:li:<type>:<key>'],
    ['urn:li:tag:', 'its key is empty'],
    ['urn:li:chart:(a,,b)', 'part 2 of its key is empty'],
    ['urn:li:chart:(a,b)c', 'text follows'],
    ['urn:li:tag:a)(', 'do not balance'],
  ])('refuses %s', (text, cause) => {
    expect(parseUrn(text)).toEqual({ ok: false, error: expect.stringContaining(cause) });
  });
});

describe('properties', () => {
  it('reads back the parts that a URN was made of, nested URNs too', () => {
    fc.assert(
      fc.property(urn, ({ type, parts }) => {
        const text = formatUrn(type, parts);
        expect(parseUrn(text)).toEqual({ ok: true, value: { namespace: 'li', entityType: type, parts } });
        expect(entityTypeOf(text)).toBe(type);
      }),
      seeded,
    );
  });

  it('keeps the parts of any key that it accepts when the URN is written again', () => {
    fc.assert(
      fc.property(awkward, fc.boolean(), (key, asTuple) => {
        const parts = partsOf(`urn:li:x:${asTuple ? `(${key})` : key}`);
        fc.pre(parts.length > 0);
        expect(partsOf(formatUrn('x', parts))).toEqual(parts);
      }),
      seeded,
    );
  });
});
