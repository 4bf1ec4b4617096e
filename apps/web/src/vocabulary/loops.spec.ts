import { expect, it } from '@jest/globals';
import { loopsIn } from './loops.js';

it('finds each loop once, without what hangs below it', () => {
  const parents = { below: 'a', a: 'b', b: 'a', late: 'b', self: 'self', leaf: 'middle', middle: 'root' };
  expect(loopsIn(new Map(Object.entries(parents)))).toEqual([['a', 'b'], ['self']]);
});
