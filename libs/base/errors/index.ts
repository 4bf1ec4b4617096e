export * from './failure.js';
export * from './limits.js';
export * from './nearest.js';
export * from './problem.js';
export * from './tls-fault.js';
