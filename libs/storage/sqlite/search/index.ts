export { dumpDocuments, dumpPostings, searchRules } from './audit.js';
export { checkEntityType, checkField, filterOf, parseCriterion } from './filter-text.js';
export * from './ports.js';
export { searchReader } from './reader.js';
export { searchSchema, type SearchSchema } from './schema.js';
export { createSearchTables, eraseSearchResidue, SEARCH_FORMAT } from './tables.js';
export { searchWriter } from './writer.js';
