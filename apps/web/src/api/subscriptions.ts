import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Reply } from '#core/api';
import { call } from './http.js';
import { queryClient } from './query-client.js';

const REFRESH_MS = 3000;

export function useSubscriptions(): UseQueryResult<Reply<'GET /api/v1/subscriptions'>> {
  return useQuery({
    queryKey: ['subscriptions'],
    queryFn: () => call('GET /api/v1/subscriptions', {}),
    staleTime: 0,
    refetchInterval: REFRESH_MS,
  });
}

export function useSubscription(name: string): UseQueryResult<Reply<'GET /api/v1/subscriptions/:name'>> {
  return useQuery({
    queryKey: ['subscription', name],
    queryFn: () => call('GET /api/v1/subscriptions/:name', { name }),
    staleTime: 0,
    refetchInterval: REFRESH_MS,
  });
}

export function refreshSubscriptions(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ['subscriptions'] });
}

/** Of the signed-in person. */
export function useAlerts(): UseQueryResult<Reply<'GET /api/v1/alerts'>> {
  return useQuery({ queryKey: ['alerts'], queryFn: () => call('GET /api/v1/alerts', { limit: 20 }) });
}
