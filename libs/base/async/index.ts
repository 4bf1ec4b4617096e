export * from './one-at-a-time.js';
export * from './pause.js';
export * from './retry.js';
export * from './signal.js';
