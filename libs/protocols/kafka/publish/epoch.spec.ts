import { expect, it } from '@jest/globals';
import { Denial } from '#server/kafka-client';
import { changeRecord } from '../change-record.js';
import { Epochs } from './epoch.js';

const facts = {
  ...{ kind: 'aspect', endsRequest: true, time: 1, actor: 'urn:li:corpuser:a', runId: 'r', urn: 'urn:li:tag:t' },
  ...{ aspectName: 'status', pointId: '', changeType: 'UPSERT', version: 1, previousSequence: null },
  ...{ value: '{}', systemMetadata: '{}', previousValue: null, previousSystemMetadata: null },
};

/** A log with one letter for the id of each change, and a topic of one partition. */
function catalog(ids: string) {
  const state = { ids, topic: [], warnings: [], denied: false };
  const change = (sequence) => ({
    ...facts,
    sequence,
    id: state.ids[sequence - 1],
    previousId: state.ids[sequence - 2] ?? '',
  });
  const append = ({ headers, value = null }) => state.topic.push({ headers: new Map(Object.entries(headers)), value });
  function relay() {
    const epochs = new Epochs({
      lastRecords: async () => (state.denied ? Promise.reject(new Denial('no Read')) : state.topic.slice(-1)),
      holds: async ({ sequence, id }) => (state.ids[sequence - 1] === '_' ? undefined : state.ids[sequence - 1] === id),
      logger: { warn: (line) => state.warnings.push(line) },
    });
    return async (...sequences) => {
      const headers = await epochs.headersFor(sequences.map(change));
      append({ headers });
      return Number(headers['cadastre-epoch']);
    };
  }
  return Object.assign(state, { relay, change, append });
}

it('keeps the epoch through restarts and repeats', async () => {
  const { relay, warnings } = catalog('abcd');
  const epoch = await relay()(1, 2, 3);
  expect([await relay()(1), await relay()(2, 3, 4), warnings]).toEqual([epoch, epoch, []]);
});

it.each([
  ['is shorter', 'ab', 2],
  ['has used the sequences again', 'abXY', 3],
  ['has grown past what was sent', 'abXYZ', 5],
  ['is another', 'WXYZ', 1],
  ['was also trimmed', 'abX_Z', 3],
])('begins a later epoch when the log %s', async (_how, ids, next) => {
  for (const restarted of [true, false]) {
    const log = catalog('abcd');
    const publish = log.relay();
    const epoch = await publish(1, 2, 3, 4);
    log.ids = ids;
    expect(await (restarted ? log.relay() : publish)(next)).toBeGreaterThan(epoch);
    expect(log.warnings).toEqual([expect.stringContaining('a new epoch begins')]);
  }
});

it('notices a restore when the last record is a repeat of a change that survived it', async () => {
  const log = catalog('abcd');
  const epoch = await log.relay()(1, 2, 3, 4);
  await log.relay()(1);
  log.ids = 'abX';
  expect(await log.relay()(2, 3)).toBeGreaterThan(epoch);
});

it('keeps the epoch when a trim has taken the last change that was sent', async () => {
  const log = catalog('abcd');
  const epoch = await log.relay()(1, 2);
  log.ids = '__cd';
  expect(await log.relay()(3)).toBe(epoch);
});

it.each([
  ['abc', true],
  ['aXY', false],
])('takes records without an epoch for epoch 0, which %s continues: %s', async (ids, continues) => {
  const log = catalog('ab');
  log.append(changeRecord(log.change(2), { versioned: 'v' }, 1));
  log.ids = ids;
  expect((await log.relay()(3)) === 0).toBe(continues);
});

it('publishes in a new epoch, and says why, when it may not read the topics', async () => {
  const log = Object.assign(catalog('ab'), { denied: true });
  expect(await log.relay()(1)).toBeGreaterThan(0);
  expect(log.warnings).toEqual([expect.stringContaining('cannot tell')]);
});
