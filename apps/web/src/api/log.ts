import type { ListedRejection, LoggedChange } from '#core/api';
import { usePages, type Paged } from './paged.js';

export const isSequence = (asOf: string): boolean => /^\d+$/.test(asOf);

export function isAtOrBefore(
  { sequence, time }: Pick<LoggedChange, 'sequence' | 'time'>,
  asOf: string | undefined,
): boolean {
  if (asOf === undefined) return true;
  return isSequence(asOf) ? sequence <= Number(asOf) : time <= Date.parse(asOf);
}

/** Newest first. */
export function useHistory(urn: string, aspect?: string): Paged<LoggedChange> {
  return usePages('GET /api/v1/entities/:urn/history', { urn, aspect, limit: 100 }, (page) => page.changes);
}

export function useRejections(): Paged<ListedRejection> {
  return usePages('GET /api/v1/rejections', { limit: 50 }, (page) => page.rejections);
}
