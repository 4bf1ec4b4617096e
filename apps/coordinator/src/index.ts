export * from './coordinator.module.js';
export { importLog } from './operations/import.js';
