import type { Change, ListedRejection } from '#core/events';
import type { JsonObject } from '#base/json';
import { usePages, type Paged } from './paged.js';

/** A change as the native API shows it. */
export interface LoggedChange extends Pick<
  Change,
  'sequence' | 'kind' | 'time' | 'actor' | 'runId' | 'urn' | 'aspectName' | 'changeType' | 'version'
> {
  readonly value?: JsonObject;
  readonly previousValue?: JsonObject;
}

export interface ChangesPage {
  readonly changes: readonly LoggedChange[];
  readonly through: number;
  readonly head: number;
}

export type Rejection = ListedRejection;

export const isSequence = (asOf: string): boolean => /^\d+$/.test(asOf);

export function isAtOrBefore({ sequence, time }: Pick<Change, 'sequence' | 'time'>, asOf: string | undefined): boolean {
  if (asOf === undefined) return true;
  return isSequence(asOf) ? sequence <= Number(asOf) : time <= Date.parse(asOf);
}

export function historyPath(urn: string): string {
  return `/api/v1/entities/${encodeURIComponent(urn)}/history`;
}

/** Newest first. */
export function useHistory(urn: string, aspect?: string): Paged<LoggedChange> {
  type Page = { changes: LoggedChange[]; cursor?: string };
  return usePages(historyPath(urn), { aspect, limit: 100 }, (page: Page) => page.changes);
}

export function useRejections(): Paged<Rejection> {
  type Page = { rejections: Rejection[]; cursor?: string };
  return usePages('/api/v1/rejections', { limit: 50 }, (page: Page) => page.rejections);
}
