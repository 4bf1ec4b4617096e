export * from './batches.js';
export * from './byte-writer.js';
export * from './short-ascii.js';
