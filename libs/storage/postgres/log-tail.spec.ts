import { afterEach, expect, it, jest } from '@jest/globals';
import { firstRequests, LogTail } from './log-tail.js';

const cursor = (sequence) => ({ sequence, id: `id${sequence}` });
const commit = (from, to, rest = {}) => ({
  head: cursor(to),
  changes: Array.from({ length: to - from + 1 }, (_, at) => ({
    ...cursor(from + at),
    previousId: `id${from + at - 1}`,
    kind: 'aspect',
    value: '{}',
    systemMetadata: '{}',
    ...rest,
  })),
});
function tailOf(...commits) {
  const tail = new LogTail();
  tail.after(cursor(0), 0);
  for (const each of commits) tail.add(each);
  const head = commits.at(-1).head.sequence;
  return (after, announced = head) => tail.after(after, announced)?.changes.map(({ sequence }) => sequence);
}

afterEach(() => jest.restoreAllMocks());

it('gives all that follows a cursor, across commits', () => {
  const after = tailOf(commit(4, 5), commit(6, 7));
  expect([2, 3, 5, 7, 8].map((sequence) => after(cursor(sequence)))).toEqual([
    undefined,
    [4, 5, 6, 7],
    [6, 7],
    [],
    undefined,
  ]);
});

it('knows nothing of a cursor of another log', () => {
  const after = tailOf(commit(4, 5));
  expect([4, 5].map((sequence) => after({ sequence, id: 'foreign' }))).toEqual([undefined, undefined]);
});

it("does not bridge another coordinator's commit, or answer once there is a later one", () => {
  const after = tailOf(commit(4, 5), commit(8, 9));
  expect([after(cursor(5)), after(cursor(7)), after(cursor(7), 10)]).toEqual([undefined, [8, 9], undefined]);
});

it.each(['purge', 'trim'])('holds no value from before a %s', (kind) => {
  const after = tailOf(commit(4, 5), commit(6, 6, { kind }), commit(7, 7));
  expect([3, 5, 6].map((sequence) => after(cursor(sequence)))).toEqual([undefined, undefined, [7]]);
});

it('is bounded in size and age', () => {
  const large = { value: 'x'.repeat(3_000_000) };
  const after = tailOf(commit(1, 1, large), commit(2, 2, large), commit(3, 3, large));
  expect([after(cursor(0)), after(cursor(1))]).toEqual([undefined, [2, 3]]);
  expect(tailOf(commit(1, 3, large))(cursor(0))).toBeUndefined();
  jest.spyOn(performance, 'now').mockReturnValue(performance.now() + 1001);
  expect(after(cursor(1))).toBeUndefined();
});

it('is cut only where a request ends', () => {
  const { head, changes } = commit(1, 5);
  const tail = { head, changes: changes.map((it) => ({ ...it, endsRequest: [2, 3, 5].includes(it.sequence) })) };
  expect([1, 2, 3, 4, 9].map((limit) => firstRequests(tail, limit).changes.length)).toEqual([2, 2, 3, 5, 5]);
});

it('keeps nothing while nobody follows', () => {
  const tail = new LogTail();
  tail.add(commit(1, 2));
  expect(tail.after(cursor(0), 2)).toBeUndefined();
});
