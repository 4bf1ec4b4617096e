export { applyPatch, type PatchInput } from './apply-patch.js';
export type { Stamp } from './templates.js';
