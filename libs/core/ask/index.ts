export * from './passage.js';
export * from './question.js';
export * from './ranking.js';
export * from './spelling.js';
export * from './strength.js';
