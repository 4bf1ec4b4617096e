import { expect, it } from '@jest/globals';
import { table } from './table.js';

it('aligns wide characters, and shows what a terminal would act on as escapes', () => {
  expect(
    table([
      ['订单', 1],
      ['\x1b[2J', 2],
      ['a\nb', 'x\u202e\x9b'],
    ]),
  ).toEqual(['订单       1', '\\u001b[2J  2', 'a\\nb       x\\u202e\\u009b']);
});
