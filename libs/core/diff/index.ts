export { BREAKING_ASPECTS, diffAspect, type AspectVersions } from './diff-aspect.js';
export type { Breaking, Difference, Noun } from './difference.js';
