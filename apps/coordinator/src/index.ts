export * from './coordinator.module.js';
export { importLog } from './maintenance/import.js';
