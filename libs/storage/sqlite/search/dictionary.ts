import type { Database } from 'better-sqlite3';
import { isSpellable } from '#core/search';

/** The facet values and spellings that documents share. */
export interface Dictionary {
  /** Runs one document's additions. */
  extend<T>(work: () => T): T;
  facetId(field: string, value: string): number;
  addSpelling(term: string): void;
}

const MAX_CACHED = 200_000;
const MIN_SPELLED_LENGTH = 3;

/**
 * Caches what it has written, which saves most statements. A stamp in the database changes with each addition, so
 * the memory is dropped after a rollback or an erase.
 */
export function openDictionary(db: Database): Dictionary {
  const readStamp = db.prepare<[], number>('SELECT stamp FROM search_dictionary_stamp').pluck();
  const writeStamp = db.prepare('UPDATE search_dictionary_stamp SET stamp = ? WHERE id = 1');
  const findFacet = db
    .prepare<[string, string], number>('SELECT id FROM search_facet_values WHERE field = ? AND value = ?')
    .pluck();
  const insertFacet = db.prepare('INSERT INTO search_facet_values (field, value) VALUES (?, ?)');
  const insertSpelling = db.prepare('INSERT OR IGNORE INTO search_spellings VALUES (?, ?)');
  const facetIds = new Map<string, Map<string, number>>();
  const spellings = new Set<string>();
  let cached = 0;
  let stamp: number | undefined;

  return {
    extend(work) {
      if (readStamp.get() !== stamp || cached > MAX_CACHED) {
        facetIds.clear();
        spellings.clear();
        cached = 0;
      }
      const before = cached;
      const unchanged = stamp;
      stamp = undefined;
      const result = work();
      stamp = cached === before ? unchanged : 1 + Math.random();
      if (stamp !== unchanged) writeStamp.run(stamp);
      return result;
    },
    facetId(field, value) {
      const known = facetIds.get(field)?.get(value);
      if (known !== undefined) return known;
      const id = findFacet.get(field, value) ?? Number(insertFacet.run(field, value).lastInsertRowid);
      facetIds.set(field, (facetIds.get(field) ?? new Map<string, number>()).set(value, id));
      cached++;
      return id;
    },
    addSpelling(term) {
      if (term.length < MIN_SPELLED_LENGTH || spellings.has(term) || !isSpellable(term)) return;
      insertSpelling.run(term.length, term);
      spellings.add(term);
      cached++;
    },
  };
}
