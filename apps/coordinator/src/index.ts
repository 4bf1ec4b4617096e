export * from './coordinator.module.js';
