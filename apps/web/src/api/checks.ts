import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { AssetCheck, Scorecard } from '#core/api';
import { call } from './http.js';

export function useScorecard(): UseQueryResult<Scorecard> {
  return useQuery({ queryKey: ['scorecard'], queryFn: () => call('GET /api/v1/checks', {}) });
}

export function useAssetChecks(urn: string, enabled: boolean): UseQueryResult<readonly AssetCheck[]> {
  return useQuery({
    queryKey: ['asset checks', urn],
    queryFn: async () => (await call('GET /api/v1/assets/:urn/checks', { urn })).checks,
    enabled,
  });
}
