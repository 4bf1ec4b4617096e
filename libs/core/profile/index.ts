export * from './columns.js';
export * from './point-series.js';
export * from './statements.js';
export type { Stated, StoredEntity } from './stated.js';
