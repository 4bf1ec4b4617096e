export { Client, entityPath, type ClientOptions, type Query } from './client.js';
export type * from './replies.js';
