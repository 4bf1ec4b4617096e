import type { LogSource } from '#core/catalog';
import type { KeyReaders } from '#server/http';

/** Sent, parsed and handed to the replica's thread in a few milliseconds. */
const PAGE_SIZE_BESIDE_READS = 250;

/** The same log, in small pages while someone reads by key. */
export function makingWayFor(readers: KeyReaders, log: LogSource): Pick<LogSource, 'page'> {
  return { page: (request) => log.page(readers.arePresent ? { ...request, limit: PAGE_SIZE_BESIDE_READS } : request) };
}
