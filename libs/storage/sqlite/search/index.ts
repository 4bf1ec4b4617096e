export { dumpDocuments, dumpPostings } from './audit.js';
export { searchReader, type SearchReader, type Synchronous } from './reader.js';
export { createSearchTables, eraseSearchResidue, SEARCH_FORMAT } from './tables.js';
export { documentStore } from './writer.js';
