export { Client, entityPath, type ClientOptions, type Query } from '../../../apps/cli/src/client.js';
export type * from './replies.js';
