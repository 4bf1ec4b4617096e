export * from './allowed.js';
export * from './gain.js';
export * from './grants.js';
export * from './loopback.js';
export * from './principal.js';
export * from './read-scope.js';
export * from './resource.js';
export * from './traits.js';
