import { expect, it } from '@jest/globals';
import { textOf, valueOf } from './property-text.js';

it.each(['1.10', '1.0', '1e3', '007', '-0', '12e345', '0.12345678901234567890', 'null', 'PT1H'])(
  'keeps %s as text',
  (text) => {
    expect(valueOf(text)).toBe(text);
    expect(textOf(text)).toBe(text);
  },
);

it('reads JSON as JSON, and shows a text that looks like JSON in quotes', () => {
  const texts = ['1.1', ' 5000000 ', '9007199254740993', 'true', '[{"column":"a"}]', '"5"'];
  expect(texts.map(valueOf)).toEqual([1.1, 5_000_000, 9007199254740993n, true, [{ column: 'a' }], '5']);
  expect(textOf('5')).toBe('"5"');
});
