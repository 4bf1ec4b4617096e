export { applyPatch, type PatchInput } from './apply-patch.js';
export { patchKeysOf, type Stamp } from './templates.js';
