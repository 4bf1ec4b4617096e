export * from './installation.js';
export * from './settings.js';
export { durationMs, type Role } from './setting.js';
