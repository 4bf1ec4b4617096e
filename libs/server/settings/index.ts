export * from './installation.js';
export * from './own-token.js';
export * from './read-pem.js';
export * from './settings.js';
export { durationMs, type Role } from './setting.js';
