import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { JsonObject } from '#base/json';
import { add, column, patched, remove } from './patch.fixture.js';

const path = (down: string, up: string): string[] => ['fineGrainedLineages', 'NONE', column(down), 'NONE', column(up)];
const link = (down: string, up: string, confidenceScore = 1): JsonObject => add(path(down, up), { confidenceScore });
const unlink = (down: string, up: string): JsonObject => remove(...path(down, up));
const entry = (downs: string[], ups: string[], more: JsonObject = {}): JsonObject => ({
  upstreamType: 'FIELD_SET',
  downstreamType: 'FIELD',
  downstreams: downs.map(column),
  upstreams: ups.map(column),
  ...more,
});
const entriesAfter = (fineGrainedLineages: JsonObject[], patch: JsonObject[]): JsonObject[] =>
  patched('upstreamLineage', { upstreams: [], fineGrainedLineages }, patch).fineGrainedLineages as JsonObject[];

describe('column lineage', () => {
  it('gathers the upstreams of a column in one entry, at the lowest score', () => {
    expect(entriesAfter([], [link('d', 'a', 0.9), link('d', 'b', 0.4)])).toEqual([
      entry(['d'], ['a', 'b'], { transformOperation: 'NONE', confidenceScore: 0.4 }),
    ]);
  });

  it('keeps operation and query apart', () => {
    const query = 'urn:li:query:q';
    const patch = [add(['fineGrainedLineages', 'SUM', column('d'), query, column('b')], {})];
    expect(entriesAfter([entry(['d'], ['a'])], patch)).toEqual([
      entry(['d'], ['a']),
      entry(['d'], ['b'], { transformOperation: 'SUM', query, confidenceScore: 1 }),
    ]);
  });

  it.each(['a/b', 'a~b', '~1/~0'])(
    'returns to the start when an edge of the column %s is added and removed',
    (name) => {
      const start = [entry([name], ['a']), entry(['x', 'y'], ['a'])];
      const added = entriesAfter(start, [link(name, name), link('x', name)]);
      expect(edgesOf(added).size).toBe(5);
      expect(entriesAfter(added, [unlink(name, name), unlink('x', name)])).toEqual(start);
    },
  );

  it('takes one edge out of an entry with several downstreams, and no other', () => {
    expect(entriesAfter([entry(['x', 'y', 'z'], ['a', 'b'])], [unlink('y', 'a')])).toEqual([
      entry(['x', 'z'], ['a', 'b']),
      entry(['y'], ['b']),
    ]);
  });

  it('leaves alone entries without upstreams or downstreams', () => {
    const start = [entry(['d'], [], { upstreamType: 'NONE' }), entry([], ['a'])];
    expect(entriesAfter(start, [link('d', 'a')]).slice(0, 2)).toEqual(start);
  });

  it('behaves as a set of edges, keeps the entries of other columns, and gives an equal value when repeated', () => {
    const name = fc.constantFrom('a', 'b', 'c/~');
    const score = fc.constantFrom(1, 0.5, 0.2);
    const stored = fc.array(fc.tuple(fc.uniqueArray(name), fc.uniqueArray(name), score), { maxLength: 4 });
    const steps = fc.array(fc.tuple(name, name, fc.option(score)), { maxLength: 6 });
    const property = fc.property(stored, steps, (rows, edits) => {
      const start = rows.map(([downs, ups, confidenceScore]) => entry(downs, ups, { confidenceScore }));
      const patch = edits.map(([down, up, given]) => (given === null ? unlink(down, up) : link(down, up, given)));
      const expected = edgesOf(start);
      for (const [down, up, given] of edits)
        expected[given === null ? 'delete' : 'add'](`${column(down)} ${column(up)}`);
      const untouched = start.filter((_, at) => !edits.some(([down]) => rows[at]?.[0].includes(down)));

      const result = entriesAfter(start, patch);
      expect(edgesOf(result)).toEqual(expected);
      expect(result).toEqual(expect.arrayContaining(untouched));
      expect(entriesAfter(result, patch)).toEqual(result);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

function edgesOf(entries: JsonObject[]): Set<string> {
  return new Set(
    entries.flatMap((e) =>
      (e.downstreams as string[]).flatMap((down) => (e.upstreams as string[]).map((up) => `${down} ${up}`)),
    ),
  );
}
