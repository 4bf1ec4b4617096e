export * from './byte-writer.js';
