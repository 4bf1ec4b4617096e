export * from './key-reads.module.js';
export * from './remote-past.js';
