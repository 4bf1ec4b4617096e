import type { Mutator } from 'cadastre/plugin';
import type { DataQuality } from './data-quality.js';

export const gradeAndMask: Mutator<DataQuality> = {
  onWrite({ value }) {
    return { ...value, grade: value.score >= 90 ? 'GOOD' : value.score >= 60 ? 'FAIR' : 'POOR' };
  },

  onRead({ value }) {
    if (value.failingSample === undefined) return;
    return { ...value, failingSample: value.failingSample.replace(/[\w.+-]{1,64}@[\w.-]+/g, '<e-mail>') };
  },
};
