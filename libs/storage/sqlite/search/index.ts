export { dumpClusters, dumpDocuments, dumpPostings } from './audit.js';
export { clusterStore } from './cluster-store.js';
export { possibleGroups, storedGroups, type Cluster } from '#core/search';
export { searchReader, type SearchReader, type Synchronous } from './reader.js';
export { createSearchTables, eraseSearchResidue, SEARCH_FORMAT } from './tables.js';
export { documentStore } from './writer.js';
