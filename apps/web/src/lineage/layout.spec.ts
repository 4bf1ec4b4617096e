import { expect, it } from '@jest/globals';
import { layOut, NODE } from './layout.js';

const links = (...pairs: string[]) => pairs.map(([upstream, downstream]) => ({ upstream, downstream }));
const numbersIn = (path: string) => path.match(/-?[\d.]+/g).map(Number);

it.each(['sa sb sc', 'as bs cs', 'us vs sx sy sz za zb zc', 'ux xs vs sy sz ya yb yc'])(
  'keeps siblings in their order, from the top, and their edges with them: %s',
  (text) => {
    const edges = links(...text.split(' '));
    const { positions, paths } = layOut('s', [...new Set(text.replaceAll(' ', ''))], edges);
    expect([...'cab'].sort((a, b) => positions.get(a).y - positions.get(b).y)).toEqual([...'abc']);
    expect(paths.map((path) => numbersIn(path).at(-1))).toEqual(
      edges.map(({ downstream }) => positions.get(downstream).y + NODE.height / 2),
    );
  },
);

it('leads an edge around the node of a rank that it crosses', () => {
  const { positions, paths } = layOut('a', [...'abc'], links('ab', 'bc', 'ac'));
  const [, x, y] = /(-?[\d.]+),(-?[\d.]+)H/.exec(paths[2]).map(Number);
  const between = positions.get('b');
  expect(x).toBeLessThan(between.x);
  expect(y < between.y || y > between.y + NODE.height).toBe(true);
});

it.each(['ab ba', 'ab bc ca'])(
  'leads the edge that closes a loop from below one node to below the other: %s',
  (text) => {
    const edges = links(...text.split(' '));
    const { positions, paths } = layOut('a', [...new Set(text.replaceAll(' ', ''))], edges);
    const back = numbersIn(paths.at(-1));
    const ends = [back.slice(0, 2), back.slice(-2)];
    [edges.at(-1).upstream, 'a'].forEach((id, at) => {
      const [x, y] = ends[at];
      expect(x - positions.get(id).x).toBeGreaterThan(0);
      expect(x - positions.get(id).x).toBeLessThan(NODE.width);
      expect(y).toBeGreaterThanOrEqual(positions.get(id).y + NODE.height);
    });
  },
);
