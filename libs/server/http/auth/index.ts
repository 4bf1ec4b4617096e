export * from './auth.module.js';
export * from './caller.js';
