import { expect, it } from '@jest/globals';
import { layOut, NODE } from './layout.js';

const links = (...pairs: string[]) => pairs.map(([upstream, downstream]) => ({ upstream, downstream }));
const numbersIn = (path: string) => path.match(/-?[\d.]+/g).map(Number);

it('keeps siblings in their order, from the top', () => {
  const { positions } = layOut('s', [...'sabc'], links('sa', 'sb', 'sc'));
  expect([...'cab'].sort((a, b) => positions.get(a).y - positions.get(b).y)).toEqual([...'abc']);
});

it('leads an edge around the node of a rank that it crosses', () => {
  const { positions, paths } = layOut('a', [...'abc'], links('ab', 'bc', 'ac'));
  const [, x, y] = /(-?[\d.]+),(-?[\d.]+)H/.exec(paths[2]).map(Number);
  const between = positions.get('b');
  expect(x).toBeLessThan(between.x);
  expect(y < between.y || y > between.y + NODE.height).toBe(true);
});

it('draws the edge that closes a cycle between the facing sides', () => {
  const { paths } = layOut('a', [...'ab'], links('ab', 'ba'));
  const [there, back] = paths.map(numbersIn);
  expect([back.slice(0, 2), back.slice(-2)]).toEqual([there.slice(-2), there.slice(0, 2)]);
});
