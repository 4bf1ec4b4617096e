export { BrokenFile, type FileRecord } from './file-record.js';
export { proposalsIn } from './proposals-in.js';
export { readRecords } from './read-records.js';
