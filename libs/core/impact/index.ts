export * from './column-trace.js';
