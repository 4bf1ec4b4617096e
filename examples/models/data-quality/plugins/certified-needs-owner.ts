import type { Validator } from 'cadastre/plugin';
import type { DataQuality } from './data-quality.js';

export const certifiedNeedsOwner: Validator<DataQuality, { minScore: number }> = {
  // Before the commit, so that it also judges the result of a patch and can read other aspects.
  preCommit({ urn, value }, { options, read }) {
    if (!value?.certified) return;
    if (value.score < options.minScore) return { path: 'certified', message: `needs a score of ${options.minScore}` };
    const owners = read(urn, 'ownership')?.owners;
    if (!Array.isArray(owners) || owners.length === 0) return { path: 'certified', message: 'needs an owner' };
  },
};
