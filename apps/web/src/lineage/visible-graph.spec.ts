import { describe, expect, it } from '@jest/globals';
import { sideId, visibleGraph, type Viewpoint } from './visible-graph.js';

/** `a>b` is an edge from a to b. */
const edgesOf = (...pairs: string[]) =>
  pairs.map((pair) => pair.split('>')).map(([upstream = '', downstream = '']) => ({ upstream, downstream }));
const view = (rest: Partial<Viewpoint> = {}): Viewpoint => ({
  start: 's',
  depth: 1,
  toggled: [],
  widened: [],
  find: '',
  ...rest,
});
const below = (urn: string) => sideId({ urn, direction: 'downstream' });

describe('visibleGraph', () => {
  const chain = edgesOf('uu>u', 'u>s', 's>d', 'd>dd', 'dd>ddd');
  const shown = (rest?: Partial<Viewpoint>) => [...visibleGraph(chain, view(rest)).nodes.keys()].sort();

  it('draws to the depth, and says what lies beyond', () => {
    expect(shown()).toEqual(['d', 's', 'u']);
    expect(visibleGraph(chain, view()).nodes.get('d')).toMatchObject([
      { direction: 'downstream', isOpen: false, neighbours: 1 },
    ]);
  });

  it('opens and closes one side at a time', () => {
    expect(shown({ toggled: [below('d')] })).toEqual(['d', 'dd', 's', 'u']);
    expect(shown({ toggled: [below('d'), below('s')] })).toEqual(['s', 'u']);
  });

  it('ends on loops, with each edge once', () => {
    const loops = edgesOf('s>s', 's>a', 'a>s');
    expect(visibleGraph([...loops, ...loops], view({ depth: 3 })).edges).toEqual(loops);
  });

  it('counts only the neighbours that are not drawn, and offers no side that would add none', () => {
    const sidesOf = (...pairs: string[]) => visibleGraph(edgesOf('s>a', ...pairs), view()).nodes.get('a');
    expect(sidesOf('a>s')).toMatchObject([]);
    expect(sidesOf('s>b', 'a>b', 'a>a')).toEqual([]);
    expect(sidesOf('s>b', 'a>b', 'u>s', 'a>u', 'a>c')).toMatchObject([{ isOpen: false, hidden: 1 }]);
  });

  it('draws an edge that a job makes through the job, and directly while the job is out of sight', () => {
    const job = 'urn:li:dataJob:j';
    const edges = edgesOf('s>d', `s>${job}`, `${job}>d`);
    expect(visibleGraph(edges, view()).edges).toEqual(edges.slice(1));
    expect(visibleGraph(edges.slice(0, 1), view()).edges).toEqual(edges.slice(0, 1));
  });

  describe('around a hub', () => {
    const hub = edgesOf(...Array.from({ length: 1000 }, (_, at) => `s>n${at}`));

    it.each([
      [{}, 8],
      [{ widened: [below('s'), below('s')] }, 48],
      [{ find: 'N777' }, 1],
    ])('with %j draws %i neighbours and counts the rest', (rest, drawn) => {
      const { nodes } = visibleGraph(hub, view(rest));
      expect(nodes.size).toBe(drawn + 1);
      expect(nodes.get('s')).toMatchObject([{ neighbours: 1000, hidden: 1000 - drawn }]);
    });
  });
});
