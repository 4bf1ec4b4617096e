export { parseAvro } from './avro.js';
export type { Declaration } from './declaration.js';
export { link, type Schemas } from './link.js';
export { parsePdl } from './parser.js';
export * from './schema.js';
export * from './source.js';
export * from './type-graph.js';
