import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { siblings } from '../assets.fixture.js';
import { readingTables, table, TestLog, TestReplica } from '../replica.fixture.js';
import { storedVectors, VectorFile } from './vector-file.js';

function logOf(tables: Record<string, string>): TestLog {
  const log = new TestLog();
  for (const [name, fieldPath] of Object.entries(tables))
    log.write(table(name), 'schemaMetadata', { fields: [{ fieldPath }] });
  return log;
}

describe('meaning', () => {
  const folder = mkdtempSync(join(tmpdir(), 'cadastre-test-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const [near, far] = [Float32Array.of(1, 0), Float32Array.of(0, 1)];

  it('finds an asset without a word of the question, by names that the caller may read', () => {
    const path = join(folder, 'near');
    const file = new VectorFile(path, 'model');
    for (const name of ['a', 'b', 'c', 'd']) file.put({ urn: table(name), text: name }, far);
    file.put({ urn: table('twin'), text: 'twin' }, near);
    const log = logOf({ a: 'x', b: 'x', c: 'x', d: 'x', twin: 'x', new: 'x' });
    const { index } = new TestReplica().follow(log.write(table('twin'), 'siblings', siblings(table('a'))));
    const question = { text: 'wages', limit: 10, meaning: { path, vector: near } };
    expect(index.ask(question, null)).toMatchObject({
      results: [{ names: expect.arrayContaining([table('a')]) }],
      unembedded: 1,
    });
    expect(index.ask(question, readingTables('a', 'b', 'c', 'd'))).toEqual({ results: [], unembedded: 0 });
    file.close();
  });

  it('keeps vectors until their text or the model changes, or their entity goes', () => {
    const path = join(folder, 'kept');
    const [a, b] = [
      { urn: 'a', text: 'one' },
      { urn: 'b', text: 'two' },
    ];
    const first = new VectorFile(path, 'model');
    for (const passage of [a, b]) first.put(passage, near);
    first.close();
    const again = new VectorFile(path, 'model');
    expect(again.outdated([a, { ...b, text: 'three' }])).toEqual([{ urn: 'b', text: 'three' }]);
    again.keepOnly(['a']);
    expect([...storedVectors(path)].map(([urn, vector]) => [urn, ...vector])).toEqual([['a', 127, 0]]);
    again.close();
    const other = new VectorFile(path, 'other');
    expect(other.outdated([a])).toEqual([a]);
    other.close();
  });

  it('offers each changed text after the place that was read, however often the last document is replaced', () => {
    const log = logOf({ 'shop.orders': 'OrderId' });
    const replica = new TestReplica().follow(log);
    let after = 0;
    for (let round = 0; round < 1005; round++) {
      replica.follow(log.write(table('shop.orders'), 'datasetProperties', { description: `Round ${round}` }));
      const { passages, through } = replica.index.passages({ after, limit: 10 }, null);
      expect(passages).toEqual([{ urn: table('shop.orders'), text: `shop orders: Round ${round}: order id` }]);
      after = through;
    }
  });
});
