import { describe, expect, it } from '@jest/globals';
import { add, column, patched, pointer, remove } from './patch.fixture.js';

const times = <T>(count: number, make: (at: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));
const tag = (at: number) => ({ tag: `urn:li:tag:t${at}` });
const columns = (prefix: string) => times(4000, (at) => column(prefix + at));
const allToAll = {
  upstreams: [],
  fineGrainedLineages: [
    { upstreamType: 'FIELD_SET', downstreamType: 'FIELD_SET', upstreams: columns('u'), downstreams: columns('d') },
  ],
};
const unlink = (at: number) => remove('fineGrainedLineages', 'NONE', column(`d${at}`), 'NONE', column('u0'));

describe('a large patch', () => {
  it('takes one edge from an entry of 16 million without making the others', () => {
    expect(patched('upstreamLineage', allToAll, [unlink(0)]).fineGrainedLineages).toMatchObject([
      { upstreams: { length: 4000 }, downstreams: { length: 3999 } },
      { upstreams: { length: 3999 }, downstreams: [column('d0')] },
    ]);
  });

  it('is refused before it has copied such an entry for each of its downstreams', () => {
    expect(() => patched('upstreamLineage', allToAll, times(4000, unlink))).toThrow('limit of 5000000 steps');
  });

  it('finds items by their first key, and tests them, without going over the others', () => {
    const owner = (at: number) => ({ owner: `urn:li:corpuser:u${at}`, type: 'DATAOWNER' });
    const patch = times(3000, (at) => [
      { op: 'test', path: pointer('owners', owner(at).owner, 'DATAOWNER'), value: owner(at) },
      remove('owners', owner(at).owner),
    ]).flat();
    expect(patched('ownership', { owners: times(3001, owner) }, patch).owners).toEqual([owner(3000)]);
  });

  it('is refused if it keeps switching between keys and indexes of a long array', () => {
    const patch = times(1000, (at) => [add(['tags', `a${at}`], `a${at}`), remove('tags', '0')]).flat();
    const stored = { tags: times(1000, (at) => tag(at).tag) };
    expect(() => patched('datasetProperties', stored, { arrayPrimaryKeys: { other: ['id'] }, patch })).toThrow(
      'limit of 5000000 steps',
    );
  });
});
