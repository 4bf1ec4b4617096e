export { Embedder } from './ask/embedder.js';
export type { Meaning } from './ask/meaning.js';
export { pagesAfter } from './pages.js';
export type { IndexReader } from './read/index-reader.js';
export type { KeyReader } from './read/key-reader.js';
export type { ReplicaFile } from './replica-file.js';
export { Replica } from './replica.js';
export { isCorruption } from './schema.js';
export type { PluginFailure, Position, ReplicaState } from './state.js';
