export * from './alarm.js';
export * from './gathering.js';
export * from './span.js';
