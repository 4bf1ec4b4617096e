export * from './columns.js';
export * from './point-series.js';
export * from './statements.js';
export type { Stated, StoredEntity } from './stated.js';
export * from './stored-entities.js';
export * from './descriptions.js';
