// The catalogs of the search suite. They are searched in SQLite, unless `test/full/search-suite.test.ts` has named another store.

import * as small from '../../../libs/storage/sqlite/search/index.fixture.js';
import * as replicas from '../../../libs/storage/sqlite/replica.fixture.js';

export {
  columns,
  coreModel,
  dataset,
  described,
  not,
  ownedBy,
  REMOVED,
  tagList,
  where,
  type Aspects,
} from '../../../libs/storage/sqlite/search/index.fixture.js';
export { column, readingTables, table, TestLog, upstreams } from '../../../libs/storage/sqlite/replica.fixture.js';

let store;

/** `other.readerOf(sqliteReader, model, contents)` gives the reader to test, where `contents()` is the documents and clusters now. */
export function searchIn(other) {
  store = other;
}

/** For a property test. A remote store takes the first fifth of the cases, and at most 25. */
export const runs = (count: number) => (store ? Math.min(Math.ceil(count / 5), 25) : count);

export function indexOf(entities = {}, model = small.coreModel) {
  const substitute = (reader, _, documents) => store.readerOf(reader, model, () => ({ documents, clusters: [] }));
  return small.indexOf(entities, model, store && substitute);
}

export class TestReplica extends replicas.TestReplica {
  constructor(bound = replicas.bound()) {
    super(bound);
    const column = (sql: string) => this.db.prepare(sql).pluck().all();
    let contents;
    const contentsNow = () => {
      const { sequence } = this.writer.state().cursor;
      if (contents?.sequence === sequence) return contents;
      const urns = column('SELECT DISTINCT urn FROM search_documents');
      const documents = new Map(urns.map((urn) => [urn, this.writer.documentOf(urn)]));
      return (contents = {
        sequence,
        documents,
        clusters: column('SELECT names FROM search_clusters').map((text) => JSON.parse(text)),
      });
    };
    if (store) Object.assign(this, { index: store.readerOf(this.index, bound.model, contentsNow) });
  }
}
