export { aspectOf, metadataOf } from './aspect.js';
export { deltaOf, readDelta, type TableDelta } from './delta.js';
export { planTables, type DeclaredTable, type PlanStep } from './plan.js';
export { druidTableFields, druidTableRules } from './plugins.js';
export { deleteTable, editTable, putTable, type PutCondition } from './proposals.js';
export { readSpec } from './rules.js';
export type { ColumnSpec, TableMetadata, TableSpec } from './spec.js';
export * from './table-id.js';
