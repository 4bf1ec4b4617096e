import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { encodeUrnPart } from '#base/urn';
import { checkUrn } from './index.js';
import { builtInModel as model } from './model.fixture.js';

const platform = 'urn:li:dataPlatform:hive';
const dataset = (name: string) => `urn:li:dataset:(${platform},${name},PROD)`;
const urnOf = (entity: string, key: Record<string, string>) => model.entity(entity)?.urnOf(key);

describe('checkUrn', () => {
  it.each(['a%28b+c d/e', '表', 'x'.repeat(1500)])('gives the key of a URN, with nothing decoded (%#)', (name) => {
    expect(checkUrn(model, dataset(name))).toMatchObject({
      value: { urn: dataset(name), entity: { name: 'dataset' }, key: { platform, name, origin: 'PROD' } },
    });
  });

  it('writes a tuple of one part without parentheses', () => {
    expect(checkUrn(model, 'urn:li:tag:(a)')).toMatchObject({ value: { urn: 'urn:li:tag:a' } });
  });

  it('finds the type whatever its case, and keeps the spelling', () => {
    expect(checkUrn(model, 'urn:li:corpgroup:a')).toMatchObject({
      value: { urn: 'urn:li:corpgroup:a', entity: { name: 'corpGroup' } },
    });
  });

  it.each([
    [dataset('x'.repeat(3000)), 'the limit is 2048 bytes'],
    [dataset('表'.repeat(700)), 'the limit is 2048 bytes'],
    [dataset('a\0'), 'NUL'],
    [dataset('\ud83d'), 'surrogate'],
    [dataset('a␟b'), 'U+241F'],
    [dataset('a,b'), 'Write %2C'],
    ['urn:li:tag:a ', 'whitespace'],
    ['urn:li:tag:(a )', 'whitespace'],
    ['urn:li:tag', 'this one has 0'],
    ['urn:li:dataset:(hive,a,PROD)', 'platform: "hive" is not a URN'],
    [`urn:li:dataset:(${platform},a,prod)`, 'Did you mean "PROD"?'],
    ['urn:li:datset:a', 'Did you mean "dataset"? To add a type, load a model that defines it with --models'],
  ])('refuses a bad URN with its cause (%#)', (text, cause) => {
    expect(checkUrn(model, text)).toEqual({ ok: false, error: expect.stringContaining(cause) });
  });
});

describe('urnOf', () => {
  it('refuses a key that its URN would not give back', () => {
    expect(urnOf('chart', { dashboardTool: 'a,b', chartId: 'c' })?.ok).toBe(false);
    expect(urnOf('chart', { dashboardTool: '(a', chartId: 'c),d' })?.ok).toBe(false);
    expect(urnOf('chart', { dashboardTool: 'a' })).toEqual({ ok: false, error: expect.stringContaining('chartId') });
  });

  it('is undone by checkUrn for any encoded name', () => {
    fc.assert(
      fc.property(fc.string({ minLength: 1, unit: 'grapheme' }).map(encodeUrnPart), (name) => {
        const key = { platform, name, origin: 'DEV' };
        const urn = urnOf('dataset', key);
        expect(urn?.ok && checkUrn(model, urn.value)).toMatchObject({ value: { key } });
      }),
      { seed: 20_240_614, numRuns: 300 },
    );
  });
});
