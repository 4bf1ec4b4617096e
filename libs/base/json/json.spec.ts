import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { jsonEquals, nestsDeeperThan, parseJson, stringifyJson, toAsciiJson } from './index.js';

describe('JSON text', () => {
  it('keeps longs beyond 2^53, and leaves digits in strings and fractions alone', () => {
    const text =
      '{"a":9223372036854775807,"b":[-9007199254740993,9007199254740991],"c":":12345678901234567890\\\\","d":1234567890123456.5}';
    expect(parseJson(text)).toEqual({
      a: 9223372036854775807n,
      b: [-9007199254740993n, 9007199254740991],
      c: ':12345678901234567890\\',
      d: 1234567890123456.5,
    });
    expect(stringifyJson(parseJson(text))).toBe(text);
  });

  it('keeps a long under the key __proto__', () => {
    const text = '{"__proto__":9223372036854775807}';
    expect(stringifyJson(parseJson(text))).toBe(text);
  });

  it('round-trips any text beside any long, also as ASCII', () => {
    const long = fc.bigInt({ min: 2n ** 53n, max: 2n ** 63n - 1n });
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), long, (text, number) => {
        const written = stringifyJson([text, number, text]);
        expect(parseJson(written)).toEqual([text, number, text]);
        expect(parseJson(toAsciiJson(written))).toEqual([text, number, text]);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('JSON values', () => {
  it('are equal whatever the order of their keys, but not of their items', () => {
    expect(jsonEquals({ a: 1, b: [1, 2] }, { b: [1, 2], a: 1 })).toBe(true);
    expect(jsonEquals({ b: [1, 2] }, { b: [2, 1] })).toBe(false);
    expect(jsonEquals({ a: 1 }, { a: 1, constructor: 2 })).toBe(false);
    expect(jsonEquals({}, [])).toBe(false);
  });

  it('have their depth measured without following it to the end', () => {
    expect(nestsDeeperThan([[1]], 2)).toBe(false);
    expect(nestsDeeperThan([[[1]]], 2)).toBe(true);
    expect(nestsDeeperThan(parseJson('['.repeat(100_000) + ']'.repeat(100_000)), 128)).toBe(true);
  });
});
