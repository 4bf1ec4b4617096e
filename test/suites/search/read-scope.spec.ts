import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { permitted, rightsOf } from '#core/access';
import { NO_RUN } from '#core/events';
import { siblings, tagged } from '../../../libs/storage/sqlite/assets.fixture.js';
import { anyGrant, OWNERS, storedValues, URNS } from '../../support/scoped-entities.js';
import { runs, table, TestLog, TestReplica } from './catalogs.js';

describe('access rules', () => {
  it('let a search find exactly the URNs that the caller can read', async () => {
    const rest = {
      kind: 'aspect',
      changeType: 'UPSERT',
      pointId: '',
      version: 1,
      time: 1,
      actor: OWNERS[0],
      runId: NO_RUN,
      systemMetadata: '{}',
    };
    const changes = storedValues().map((stored, at) => ({
      ...rest,
      ...stored,
      sequence: at + 1,
      id: `id${at + 1}`,
      previousId: at > 0 ? `id${at}` : '',
      previousSequence: null,
      endsRequest: true,
    }));
    const { writer, index, keys } = new TestReplica();
    writer.apply({ after: 0, through: changes.length, head: changes.length, trimmedThrough: 0, changes });
    let byTraitsAlone = 0;
    const property = fc.asyncProperty(fc.array(anyGrant, { maxLength: 3 }), fc.boolean(), async (grants, merge) => {
      const rights = rightsOf(grants, OWNERS[0]);
      const readable = await permitted({ actor: OWNERS[0], ...rights }, 'READ', URNS, keys);
      const { results, total } = index.search({ urns: URNS, limit: URNS.length, merge }, rights.readScope);
      expect([results.map(({ urn }) => urn).sort(), total]).toEqual([readable, readable.length]);
      byTraitsAlone += readable.filter((urn) => !rights.can('READ', urn)).length;
    });
    await fc.assert(property, { seed: 1, numRuns: runs(150) });
    expect(byTraitsAlone).toBeGreaterThan(runs(100));
  });

  it('merge the names that have a tag, as they gain and lose it', () => {
    const [a, b, c] = ['a', 'b', 'c'].map(table);
    const log = new TestLog().write(a, 'siblings', siblings(b)).write(c, 'siblings', siblings(b));
    const replica = new TestReplica();
    const { readScope } = rightsOf([{ actions: ['READ'], type: '*', name: '*', tag: 'urn:li:tag:open' }], OWNERS[0]);
    const after = (urn: string, ...tags: string[]) =>
      replica
        .follow(log.write(urn, 'globalTags', tagged(...tags)))
        .index.search({ limit: 9, merge: true }, readScope)
        .results.map(({ names }) => names.toSorted());
    expect(after(a, 'open')).toEqual([[a]]);
    expect(after(c, 'open')).toEqual([[a], [c]]);
    expect(after(b, 'open')).toEqual([[a, b, c]]);
    expect(after(a)).toEqual([[b, c]]);
  });
});
