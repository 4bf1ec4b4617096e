export * from './broken-file.js';
export * from './decode-stream.js';
export * from './decode-text.js';
export * from './hints.js';
export * from './peek.js';
