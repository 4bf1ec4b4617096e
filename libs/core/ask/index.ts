export * from './ask.js';
export * from './passage.js';
export * from './population.js';
export * from './question.js';
export * from './ranking.js';
export * from './spelling.js';
export * from './strength.js';
export * from './topic-places.js';
