export * from './auth/caller.js';
export * from './construct.js';
export { STATUS_OF } from './error-reply.js';
export { parseBody } from './json-body.js';
export * from './protocol.js';
export * from './readiness.js';
export * from './route.js';
export * from './server.js';
export * from './shutdown.js';
