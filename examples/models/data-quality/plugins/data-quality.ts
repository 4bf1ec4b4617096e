/** The `dataQuality` aspect. For a larger model, `cadastre model types` writes such types. */
export type DataQuality = {
  score: number;
  grade?: 'GOOD' | 'FAIR' | 'POOR';
  certified?: boolean;
  failingSample?: string;
};
