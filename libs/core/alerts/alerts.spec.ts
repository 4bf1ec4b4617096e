import { describe, expect, it } from '@jest/globals';
import { NO_RUN } from '#core/events';
import { gather, isComplete, Span } from './index.js';

const TABLE = 'urn:li:dataset:(urn:li:dataPlatform:postgres,a,PROD)';
const outline = (sequence, rest = {}) => ({
  sequence,
  urn: TABLE,
  aspectName: 'ownership',
  runId: 'nightly',
  isPoint: false,
  bytes: 10,
  ...rest,
});
const many = (count, from = 1) => Array.from({ length: count }, (_, at) => outline(from + at));

describe('a span', () => {
  const span = new Span(
    [
      outline(1),
      outline(2, { aspectName: 'schemaMetadata' }),
      outline(3, { aspectName: 'datasetProfile', isPoint: true }),
      outline(4, { urn: 'urn:li:assertion:a', aspectName: 'assertionRunEvent', isPoint: true }),
      outline(5, { urn: `urn:li:schemaField:(${TABLE},id)`, aspectName: 'globalTags' }),
    ],
    [
      { sequence: 2, urn: TABLE, diff: [{ breaking: 'columnDropped', column: 'id' }] },
      { sequence: 4, urn: 'urn:li:assertion:a', failedAssertion: { asset: TABLE } },
    ],
  );

  it.each([
    [{}, [1, 2, 4, 5]],
    [{ breaking: false }, [1, 2, 4, 5]],
    [{ breaking: true }, [2]],
    [{ failedAssertions: true }, [4]],
    [{ breaking: true, aspects: ['ownership'] }, [1, 2]],
    [{ aspects: ['datasetProfile'] }, [3]],
  ])('gives %j the changes %j', (filter, sequences) => {
    expect(span.ofKinds(filter).map(({ sequence }) => sequence)).toEqual(sequences);
  });

  it("counts a column's change and a failed assertion as their table's", () => {
    expect(span.subjects).toEqual([TABLE]);
  });
});

describe('gathering', () => {
  it('makes one chat message of a run that comes in pieces, once the run is quiet', () => {
    const first = gather(undefined, many(4000), 'slack', 0);
    const { full, open } = gather(first.open, many(6000, 4001), 'slack', 1000);
    expect([full, open.sequences.length, first.open.sequences.length]).toEqual([[], 10_000, 4000]);
    expect([new Set(['nightly']), new Set(['other'])].map((busy) => isComplete(open, busy, 2000))).toEqual([
      false,
      true,
    ]);
    expect(isComplete(open, new Set(['nightly']), 600_000)).toBe(true);
  });

  it('waits for no run after an edit or a plain write', () => {
    const { open } = gather(undefined, [outline(1, { runId: NO_RUN }), outline(2, { runId: 'edit-1' })], 'slack', 0);
    expect(isComplete(open, new Set([NO_RUN, 'edit-1']), 0)).toBe(true);
  });

  it('cuts JSON by count and by size', () => {
    const { full, open } = gather(
      undefined,
      [...many(1001), outline(1002, { bytes: 2 ** 20 }), outline(1003)],
      'json',
      0,
    );
    expect([...full, open].map(({ sequences }) => sequences.length)).toEqual([1000, 2, 1]);
    expect(open.runIds).toEqual(['nightly']);
  });
});
