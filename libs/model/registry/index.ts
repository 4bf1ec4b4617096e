export { ModelError } from '#model/pdl';
export { compileModel } from './compile.js';
export { type CheckedUrn, checkUrn, unknownAspect, unknownEntityType } from './entity-key.js';
export { codeHashOf } from './load/code-hash.js';
export {
  discoverRegistries,
  findRegistries,
  isModelFile,
  isSameRegistry,
  type RegistrySource,
} from './load/discover.js';
export { filesUnder } from './load/folder.js';
export { type LoadedModel, type LoadedRegistry, loadModel, loadRegistries } from './load/load-model.js';
export { judgeChange, type ModelChange } from './model-change.js';
export * from './model.js';
