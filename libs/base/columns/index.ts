export * from './column-identity.js';
