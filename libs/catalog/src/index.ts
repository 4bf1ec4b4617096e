export * from './aspect-source.js';
export * from './filter.js';
export * from './graph.js';
export * from './live-model.js';
export * from './log-source.js';
export * from './proposal-sink.js';
