export * from './check.js';
export { readConditions } from './conditions.js';
export * from './decide.js';
export type { Intent } from './intent.js';
export * from './overlay.js';
export * from './rollback.js';
export * from './stored-state.js';
export { liveColumnSlots } from './column-deletes.js';
export * from './rollback-plan.js';
