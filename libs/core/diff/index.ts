export {
  BREAKING_ASPECTS,
  columnListOf,
  diffAspect,
  isStampField,
  mirrorOf,
  type AspectVersions,
} from './diff-aspect.js';
export type { Breaking, Difference, Noun } from './difference.js';
export { canonicalText, keyFieldOf, pairItems } from './items.js';
