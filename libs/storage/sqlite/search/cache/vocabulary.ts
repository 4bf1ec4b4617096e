import type { Database } from 'better-sqlite3';
import { statement } from '../../statements.js';

const vocabularies = new WeakMap<Database, { stamp: number | undefined; words: string }>();

/** What `read` gives, which is called again once the dictionaries have changed. */
export function cachedVocabulary(db: Database, read: () => string): string {
  const stamp = statement<number>(db, 'SELECT stamp FROM search_dictionary_stamp').pluck().get();
  const known = vocabularies.get(db);
  if (known && known.stamp === stamp) return known.words;
  const words = read();
  vocabularies.set(db, { stamp, words });
  return words;
}
