import type { MclSideEffect } from 'cadastre/plugin';
import type { DataQuality } from './data-quality.js';

/** Takes the time from the change, never from the clock, so that a rebuild derives the same points. */
export const recordScore: MclSideEffect<DataQuality> = {
  derive({ urn, time, sequence, value }) {
    if (!value) return [];
    const point = { timestampMillis: time, messageId: String(sequence), score: value.score };
    return [{ urn, aspectName: 'dataQualityHistory', value: point }];
  },
};
