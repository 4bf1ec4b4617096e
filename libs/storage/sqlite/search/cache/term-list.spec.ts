import { expect, it } from '@jest/globals';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { createSearchTables } from '../tables.js';
import { idsWithTerm } from './term-list.js';

const TERMS = ['_', 'a', 'ab', 'abc', 'abd', 'b', 'größe', 'z'.repeat(70)];

const document = fc.record({
  gap: fc.constantFrom(1, 1, 1, 200, 2 ** 33),
  terms: fc.subarray(TERMS),
  // The positions of one term can fill several leaves.
  repeats: fc.constantFrom(1, 1, 2, 150),
});
const batch = fc.record({
  documents: fc.array(document, { minLength: 1, maxLength: 40, size: 'max' }),
  deletesEvery: fc.constantFrom(1000, 1000, 7, 2),
  // Few pages leave a merge unfinished, with its inputs cut short.
  mergedPages: fc.constantFrom(0, 0, -1, -5, 3, -1000),
});

it('reads the ids that MATCH finds, across leaves, segments, deletes and unfinished merges', () => {
  const property = fc.property(fc.constantFrom(32, 100, 4050), fc.array(batch, { minLength: 12 }), (size, batches) => {
    const db = new Database(':memory:');
    createSearchTables(db);
    const command = db.prepare('INSERT INTO search_postings (search_postings, rank) VALUES (?, ?)');
    const insert = db.prepare('INSERT INTO search_postings (rowid, terms) VALUES (?, ?)');
    const matching = db.prepare('SELECT rowid FROM search_postings WHERE search_postings MATCH ?').pluck();
    command.run('pgsz', BigInt(size));
    const live = new Set<number>();
    let id = 0;
    for (const { documents, deletesEvery, mergedPages } of batches) {
      db.transaction(() => {
        for (const old of live)
          if (old % deletesEvery === 0 && live.delete(old)) db.exec(`DELETE FROM search_postings WHERE rowid = ${old}`);
        for (const { gap, terms, repeats } of documents) {
          live.add((id += gap));
          insert.run(BigInt(id), `ab${id} ${`${terms.join(' ')} `.repeat(repeats)}`);
        }
      })();
      if (mergedPages !== 0) command.run('merge', BigInt(mergedPages));
      for (const term of [...TERMS, `ab${id}`, '0', 'aa', 'zzz']) {
        const read = new Set([...idsWithTerm(db, term)].flatMap((ids) => [...ids]));
        expect([...read].filter((each) => live.has(each)).sort((a, b) => a - b)).toEqual(matching.all(`"${term}"`));
      }
    }
  });
  fc.assert(property, { seed: 21, numRuns: 10, endOnFailure: true });
});
