import type { Check, CheckedAsset } from 'cadastre/plugin';

interface Options {
  /** The URNs of the tags and terms that mark personal data. */
  labels: string[];
}

function piiColumns({ columns }: CheckedAsset, { labels }: Options): CheckedAsset['columns'] {
  return columns.filter(({ tags, terms }) => [...tags, ...terms].some(({ urn }) => labels.includes(urn)));
}

export const piiColumnsHaveADescription: Check<Options> = {
  appliesTo: (asset, { options }) => piiColumns(asset, options).length > 0,

  check: (asset, { options }) =>
    piiColumns(asset, options)
      .filter(({ description }) => !description)
      .map(({ fieldPath }) => `column ${fieldPath} has no description`),
};
