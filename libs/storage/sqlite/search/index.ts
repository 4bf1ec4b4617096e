export { dumpDocuments, dumpPostings } from './audit.js';
export * from './ports.js';
export { searchReader } from './reader.js';
export { createSearchTables, eraseSearchResidue, SEARCH_FORMAT } from './tables.js';
export { documentStore } from './writer.js';
