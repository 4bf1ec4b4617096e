import { expect, it } from '@jest/globals';
import { momentsOf, viewpointsOf } from './moments.js';

const night = { before: 10, after: 90 };
const change = (sequence, runId, run) => ({
  urn: 'urn:li:tag:a',
  sequence,
  runId,
  time: sequence,
  extents: { request: { before: sequence - 2, after: sequence + 2 }, run },
});
const viewpoints = (...newestFirst) =>
  momentsOf(newestFirst).map((moment, at, moments) => viewpointsOf(moment, moments[at - 1]));

it('looks at what a run did from where the run ended', () => {
  expect(viewpoints(change(40, 'night', night), change(20, 'night', night))).toEqual([
    { beforeRun: 10, before: 18, after: 90 },
  ]);
});

it('does not look past the next change of the entity', () => {
  expect(viewpoints(change(50, 'no-run-id-provided'), change(20, 'night', night))).toEqual([
    { before: 48, after: 52 },
    { beforeRun: 10, before: 18, after: 22 },
  ]);
});
