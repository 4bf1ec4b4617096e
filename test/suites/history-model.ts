import { afterAll, beforeAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { mcp, startServer } from '../support/server.js';

const URNS = ['a', 'b', 'c'].map((name) => `urn:li:corpGroup:${name}`);
const KEY = 'corpGroupKey';
const ASPECTS = ['status', 'globalTags'];

const urn = fc.constantFrom(...URNS);
const runId = fc.constantFrom('r1', 'r2', 'r3', 'r4');
const tag = fc.constantFrom('x', 'y', 'z').map((name) => `urn:li:tag:${name}`);
const steps = fc.oneof(
  { weight: 3, arbitrary: fc.record({ step: fc.constant('status'), urn, runId, removed: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ step: fc.constant('tags'), urn, runId, tags: fc.uniqueArray(tag) }) },
  { weight: 3, arbitrary: fc.record({ step: fc.constant('addTag'), urn, runId, tag }) },
  {
    weight: 2,
    arbitrary: fc.record({ step: fc.constant('delete'), urn, runId, aspect: fc.constantFrom(KEY, ...ASPECTS) }),
  },
  { weight: 4, arbitrary: fc.record({ step: fc.constant('rollback'), pick: fc.nat() }) },
);

/**
 * The catalog as a stack of layers for each key. A write pushes a layer. A rollback pops the run's layers from the top and
 * remembers the stack that it found, so that rolling it back in turn can put that stack back.
 */
class Expected {
  stacks = new Map();
  runs = new Set();

  stack = (key) => this.stacks.get(key) ?? { layers: [], undone: [] };
  value = (urn, aspect) => this.stack(`${urn} ${aspect}`).layers.at(-1)?.value;

  write(urn, aspect, value, runId) {
    if (value && aspect !== KEY) this.write(urn, KEY, { name: urn.split(':')[3] }, runId);
    if (JSON.stringify(value) === JSON.stringify(this.value(urn, aspect))) return;
    const key = `${urn} ${aspect}`;
    this.stacks.set(key, { layers: [...this.stack(key).layers, { runId, value }] });
    this.runs.add(runId);
  }

  rollBack(runId, ownId) {
    for (const urn of URNS) {
      const without = (aspect) => {
        const stack = this.stack(`${urn} ${aspect}`);
        if (stack.by === runId) return stack.before;
        const layers = stack.layers.slice(0, stack.layers.findLastIndex((layer) => layer.runId !== runId) + 1);
        return layers.length < stack.layers.length ? { layers } : undefined;
      };
      const put = (aspect, { layers }) =>
        this.stacks.set(`${urn} ${aspect}`, { layers, by: ownId, before: this.stack(`${urn} ${aspect}`) });
      const isLive = (stack) => stack.layers.at(-1)?.value !== undefined;
      const key = without(KEY);
      if (key && isLive(key)) put(KEY, key);
      for (const aspect of ASPECTS) {
        const stack = without(aspect);
        if (stack && (!isLive(stack) || this.value(urn, KEY))) put(aspect, stack);
      }
      if (key && !isLive(key) && ASPECTS.every((aspect) => !this.value(urn, aspect))) put(KEY, key);
    }
  }

  snapshot = () =>
    URNS.map((urn) => Object.fromEntries([KEY, ...ASPECTS].map((aspect) => [aspect, this.value(urn, aspect)])));
}

/** Random writes, patches, deletes, rollbacks and trims beside a model of them. */
export function describeHistoryModel(databaseArgs, seed) {
  let server;
  beforeAll(async () => (server = await startServer(['serve', ...databaseArgs()])));
  afterAll(() => server.stop());

  const entityAt = (urn, sequence) => server.get(`/api/v1/entities/${encodeURIComponent(urn)}?asOf=${sequence}`);
  async function snapshotAt(sequence) {
    const replies = await Promise.all(URNS.map((urn) => entityAt(urn, sequence)));
    expect(replies.filter(({ status }) => status !== 200 && status !== 404)).toEqual([]);
    return replies.map(({ body }) =>
      Object.fromEntries(Object.entries(body.aspects ?? {}).map(([name, { value }]) => [name, value])),
    );
  }

  async function take(step, expected, round, lastRollback) {
    const runId = `${step.runId}-${round}`;
    const send = async (aspect, value, changeType = 'UPSERT') =>
      server.write(mcp(step.urn, aspect, value, { changeType, systemMetadata: { runId } }));
    if (step.step === 'rollback') {
      const runs = [...expected.runs, ...(lastRollback ? [lastRollback] : [])];
      if (runs.length === 0) return undefined;
      const undone = runs[step.pick % runs.length];
      const { body } = await server.post(`/api/v1/runs/${undone}/rollback`);
      expected.rollBack(undone, body.runId);
      return body;
    }
    if (step.step === 'delete') {
      for (const aspect of step.aspect === KEY ? [...ASPECTS, KEY] : [step.aspect])
        expected.write(step.urn, aspect, undefined, runId);
      return send(step.aspect, undefined, 'DELETE');
    }
    if (step.step === 'addTag') {
      const tags = expected.value(step.urn, 'globalTags')?.tags ?? [];
      expected.write(
        step.urn,
        'globalTags',
        { tags: tags.some(({ tag }) => tag === step.tag) ? tags : [...tags, { tag: step.tag }] },
        runId,
      );
      return send('globalTags', [{ op: 'add', path: `/tags/${step.tag}`, value: { tag: step.tag } }], 'PATCH');
    }
    const [aspect, value] =
      step.step === 'status'
        ? ['status', { removed: step.removed }]
        : ['globalTags', { tags: step.tags.map((tag) => ({ tag })) }];
    expected.write(step.urn, aspect, value, runId);
    return send(aspect, value);
  }

  it(`asOf agrees with the model at every kept sequence (seed ${seed})`, async () => {
    const expected = new Expected();
    const snapshots = new Map();
    let rollbacks = 0;
    for (const [round, trimAt] of fc
      .sample(fc.double({ min: 0.2, max: 0.9, noNaN: true }), { seed, numRuns: 4 })
      .entries()) {
      // A run that reaches behind the horizon cannot be undone, so each round has runs of its own.
      expected.runs.clear();
      let lastRollback;
      for (const step of fc.sample(steps, { seed: seed + round, numRuns: 45, unbiased: true })) {
        const reply = await take(step, expected, round, lastRollback);
        if (!reply) continue;
        lastRollback = reply.runId;
        if (reply.runId) rollbacks++;
        snapshots.set(reply.sequence, expected.snapshot());
      }
      const sequences = [...snapshots.keys()];
      const { body } = await server.post('/api/v1/trim', { before: sequences[Math.floor(sequences.length * trimAt)] });
      expect(body.removed).toBeGreaterThan(0);
      expect((await entityAt(URNS[0], body.trimmedThrough - 1)).status).toBe(410);
      for (const [sequence, snapshot] of snapshots) {
        if (sequence < body.trimmedThrough) snapshots.delete(sequence);
        else expect({ sequence, state: await snapshotAt(sequence) }).toEqual({ sequence, state: snapshot });
      }
      for (const part of ['log', 'replica'])
        expect((await server.post(`/api/v1/verify/${part}`)).body.problems).toEqual([]);
    }
    expect(rollbacks).toBeGreaterThan(10);
  });
}
