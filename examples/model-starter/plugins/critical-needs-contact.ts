import type { Validator } from 'cadastre/plugin';

// `cadastre model types . --out plugins/model.ts` writes such a type for every aspect.
type ServiceLevel = { tier: string; contact?: string };

export const criticalNeedsContact: Validator<ServiceLevel, { tier: string }> = {
  preCommit({ value }, { options }) {
    if (value?.tier === options.tier && !value.contact) {
      return { path: 'contact', message: `a ${options.tier} dataset needs a contact` };
    }
  },
};
