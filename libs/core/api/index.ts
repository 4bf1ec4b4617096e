export * from './input.js';
export type * from './replies.js';
