export * from './change.js';
export * from './plan.js';
export * from './point-id.js';
export * from './proposal.js';
export * from './receipt.js';
export * from './rollback.js';
export * from './run.js';
export * from './source.js';
