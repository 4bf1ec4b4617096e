export { ModelError } from '#pdl';
export { compileModel } from './compile.js';
export { type CheckedUrn, checkUrn, unknownEntityType } from './entity-key.js';
export { findRegistries } from './load/discover.js';
export { type LoadedModel, type LoadedRegistry, loadModel } from './load/load-model.js';
export * from './model.js';
