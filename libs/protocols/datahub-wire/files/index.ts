export type { FileRecord } from './file-record.js';
export { proposalsIn, proposalsInFile } from './proposals-in.js';
export { readRecords } from './read-records.js';
