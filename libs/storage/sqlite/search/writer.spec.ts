import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { dataset, described, indexOf, ownedBy, REMOVED, tagList, type Aspects } from './index.fixture.js';
import { dumpDocuments, dumpPostings, eraseSearchResidue } from './index.js';

it('answers after any writes, deletes, rollbacks and erases as an index built from the final state does', () => {
  const states = [
    {},
    described('alpha beta'),
    { ...described('gamma'), ...ownedBy('ann') },
    { globalTags: tagList('beta') },
    REMOVED,
  ];
  const step = fc.record({
    urn: fc.constantFrom(...['a', 'b', 'c', 'd'].map((name) => dataset(name))),
    aspects: fc.option(fc.constantFrom<Aspects>(...states)),
    ending: fc.constantFrom('COMMIT', 'COMMIT', 'ROLLBACK'),
    erase: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
      const [live, state] = [indexOf(), new Map<string, Aspects>()];
      for (const { urn, aspects, ending, erase } of steps) {
        live.db.exec('BEGIN');
        if (aspects) live.put(urn, aspects);
        else live.remove(urn);
        if (erase) eraseSearchResidue(live.db);
        live.db.exec(ending);
        if (ending === 'ROLLBACK') continue;
        if (aspects) state.set(urn, aspects);
        else state.delete(urn);
      }
      const fresh = indexOf(Object.fromEntries(state));
      expect([...dumpDocuments(live.db)]).toEqual([...dumpDocuments(fresh.db)]);
      expect([...dumpPostings(live.db)]).toEqual([...dumpPostings(fresh.db)]);
      for (const text of ['*', 'beta', 'gamme', 'ann']) {
        const query = { text, facets: 'default', correctTypos: true } as const;
        expect(live.search(query)).toEqual(fresh.search(query));
      }
    }),
    { seed: 5, numRuns: 40 },
  );
});

it('keeps one document for an entity that changes thousands of times, and few stale postings', () => {
  const index = indexOf();
  index.db.transaction(() => {
    for (let at = 0; at < 2500; at++) index.put(dataset('t'), described(`revision ${at}`));
  })();
  expect(['revision', '2499', '2498', '7'].map((text) => index.search(text).total)).toEqual([1, 1, 0, 0]);
  expect(index.db.prepare('SELECT count(*) FROM search_postings_docsize').pluck().get()).toBeLessThanOrEqual(1000);
});

it('shows lost postings in the dump', () => {
  const { db } = indexOf({ [dataset('t')]: {} });
  const before = [...dumpPostings(db)];
  db.exec('DELETE FROM search_postings WHERE rowid = 1');
  expect([...dumpPostings(db)]).not.toEqual(before);
});

it('leaves no trace of erased text in the database', () => {
  const index = indexOf({
    [dataset('xylophonist')]: { ...described('quokka'), ...ownedBy('wombat') },
    [dataset('kept')]: described('numbat'),
  });
  // Terms share their first letters with their neighbours in the index, so look for their ends.
  const traces = () => ['lophonist', 'okka', 'ombat', 'umbat'].filter((text) => index.db.serialize().includes(text));
  index.remove(dataset('xylophonist'));
  index.put(dataset('kept'), described('bilby'));
  index.db.exec('VACUUM');
  expect(traces()).toHaveLength(4);
  eraseSearchResidue(index.db);
  index.db.exec('VACUUM');
  expect(traces()).toEqual([]);
  expect(index.names({ text: 'bilbi', correctTypos: true })).toEqual(['kept']);
});
