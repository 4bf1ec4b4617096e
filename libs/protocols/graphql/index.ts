export * from './execute.js';
export type { Ports } from './reads.js';
