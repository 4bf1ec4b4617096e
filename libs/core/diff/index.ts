export { diffAspect, type AspectVersions } from './diff-aspect.js';
export type { Breaking, Difference, Noun } from './difference.js';
