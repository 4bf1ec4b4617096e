import type { McpSideEffect } from 'cadastre/plugin';
import type { DataQuality } from './data-quality.js';

/** Puts a tag on a dataset while its score is low, and leaves its other tags alone. */
export const tagLowQuality: McpSideEffect<DataQuality, { below: number; tag: string }> = {
  propose({ urn, value }, { options, read }) {
    const isLow = value !== undefined && value.score < options.below;
    const tags = (read(urn, 'globalTags')?.tags ?? []) as { tag: string }[];
    const others = tags.filter(({ tag }) => tag !== options.tag);
    const isTagged = others.length < tags.length;
    if (isLow === isTagged) return [];
    return [{ urn, aspectName: 'globalTags', value: { tags: isLow ? [...others, { tag: options.tag }] : others } }];
  },
};
