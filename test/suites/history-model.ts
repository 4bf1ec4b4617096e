import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { copyBlankDatabase } from '../support/blank-database.js';
import { mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';
import { FollowedAspect } from './followed-aspect.js';
import { SHAPES } from '../../libs/core/pipeline/who-said.fixture.js';

const URNS = ['a', 'b', 'c'].map((name) => `urn:li:corpGroup:${name}`);
const KEY = 'corpGroupKey';
const ASPECTS = ['status', 'globalTags'];

const urn = fc.constantFrom(...URNS);
const runId = fc.constantFrom('r1', 'r2', 'r3', 'r4');
const tag = fc.constantFrom('x', 'y', 'z').map((name) => `urn:li:tag:${name}`);
const steps = fc.oneof(
  { weight: 3, arbitrary: fc.record({ step: fc.constant('status'), urn, runId, removed: fc.boolean() }) },
  { weight: 4, arbitrary: fc.record({ step: fc.constant('tags'), urn, runId, tags: fc.uniqueArray(tag) }) },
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

/** Random writes, deletes, rollbacks and trims beside a model of whole values; then edits, patches and repeats beside one of items. */
export function describeHistoryModel(databaseArgs, seed) {
  const folder = scratchFolder();
  let server, storage;
  const start = async (...args) => (server = await startServer(['serve', ...storage, ...args]));
  beforeAll(async () => {
    storage = ['--data', join(folder, 'first'), ...databaseArgs()];
    if (storage.length === 2) copyBlankDatabase(ROOT, storage[1]);
    await start();
  });
  afterAll(async () => {
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  });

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
    const [aspect, value] =
      step.step === 'status'
        ? ['status', { removed: step.removed }]
        : ['globalTags', { tags: step.tags.map((tag) => ({ tag })) }];
    if (JSON.stringify(value) === JSON.stringify(expected.value(step.urn, aspect))) return undefined;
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

  it(`who stated what agrees with the model under each --keep, through trims, an export and an import (seed ${seed})`, async () => {
    const followed = [];
    for (const keep of ['edits', 'nothing', 'sources']) {
      if (keep !== 'edits') await server.stop().then(() => start('--keep', keep));
      const aspects = Object.keys(SHAPES).map((aspect) => new FollowedAspect(keep, aspect, seed));
      for (const aspect of aspects) await aspect.advance(server, 25);
      const { body: head } = await server.get('/sync/head');
      expect((await server.post('/api/v1/trim', { before: head.sequence })).body.removed).toBeGreaterThan(0);
      for (const aspect of aspects) {
        aspect.model.trim();
        await aspect.advance(server, 25);
      }
      followed.push(...aspects);
    }

    const describeAll = () => Promise.all(followed.map((aspect) => aspect.describe(server)));
    const exported = await describeAll();
    const file = join(folder, 'log.jsonl');
    writeFileSync(file, (await server.get('/api/v1/export')).text);
    await server.stop();
    storage = ['--data', join(folder, 'second')];
    copyBlankDatabase(ROOT, storage[1]);
    expect(await runCli(['import', file, ...storage])).toMatchObject({ code: 0 });
    await start();
    expect(await describeAll()).toEqual(exported);
    for (const aspect of followed.slice(-2)) await aspect.advance(server, 25);
    expect(followed.reduce((sum, { rollbacks }) => sum + rollbacks, 0)).toBeGreaterThan(20);
    for (const part of ['log', 'replica'])
      expect((await server.post(`/api/v1/verify/${part}`)).body.problems).toEqual([]);
  });
}
