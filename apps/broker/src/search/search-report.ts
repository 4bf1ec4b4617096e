import { Counter, Gauge, type Registry } from 'prom-client';
import type { Readiness } from '#server/http';
import type { IndexWatch } from './index-watch.js';
import type { SearchWriter } from './search-writer.js';

const MAX_NAMED_IN_READY = 10;
const MAX_LAG_UNREPORTED = 20_000;

export function registerSearchMetrics(registry: Registry, watch: IndexWatch, writer: SearchWriter): void {
  const registers = [registry];
  const gauge = (name: string, help: string, read: () => number | boolean): Gauge =>
    new Gauge({
      name: `cadastre_search_${name}`,
      help,
      registers,
      collect() {
        this.set(Number(read()));
      },
    });
  gauge('up', 'Whether OpenSearch answers', () => watch.outage === undefined);
  gauge('lag', 'Changes known to be in the log that searches do not see; NaN while that is unknown', () => watch.lag);
  gauge('writer', 'Whether this broker holds the lease on writing', () => writer.holdsLease && !writer.faults.lease);
  gauge('refused', 'Documents that OpenSearch refused, which searches miss', () => watch.refused.count);

  const counter = (name: string, help: string): Counter => new Counter({ name, help, registers });
  const documents = counter('cadastre_search_documents_total', 'Documents that this broker wrote to OpenSearch');
  const rebuilds = counter('cadastre_search_rebuilds_total', 'New indices that this broker filled and put to use');
  writer.on('written', (count) => documents.inc(count)).on('rebuilt', () => rebuilds.inc());
}

/** Every broker shares one OpenSearch, so its state makes none unready. `/ready` needs no token: `inFull` says that it may name entities. */
export function addSearchWarnings(
  readiness: Readiness,
  watch: IndexWatch,
  writer: SearchWriter,
  inFull: boolean,
): void {
  readiness.addWarning('search', () => {
    if (watch.outage !== undefined) return watch.outage;
    const fault = writer.faults.lease ?? writer.faults.writing;
    if (fault !== undefined) return `the index cannot be written: ${fault}`;
    if (watch.sequence === undefined) return 'the index is being built';
    return watch.lag > MAX_LAG_UNREPORTED ? `the index is ${watch.lag} changes behind` : undefined;
  });
  readiness.addWarning('refused', () => {
    const { count, some } = watch.refused;
    const named = some.slice(0, inFull ? MAX_NAMED_IN_READY : 0).map(({ urn, why }) => `; ${urn}: ${why}`);
    return count === 0
      ? undefined
      : `searches miss documents that OpenSearch refused, ${count} in all${named.join('')}`;
  });
}
