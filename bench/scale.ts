/** What bounds a large catalog: each stage from the log to OpenSearch alone, with its rate, CPU time, disk and memory. */
import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { startOpenSearch } from '../scripts/services/opensearch.js';
import { query } from '../test/support/postgres.js';
import { ASPECTS_A_DATASET, aspects, markOf, mcpOf, seeded, urnOf } from './catalog.js';
import type { Found } from './found.js';
import { searchable } from './reads.js';
import { cpuSecondsOf, metricOf, Rig, until, type Running } from './rig.js';
import { forAMillion, percentile, secondsOf, timeEach } from './timing.js';
import { headOf, type Figures } from './writes.js';

const HEAP_MB = 2048;
const CONNECTIONS = 15;
const MAX_WAIT_MS = 4 * 3_600_000;
const MB = 1024 * 1024;

interface NodeStats {
  readonly process: { readonly cpu: { readonly total_in_millis: number } };
  readonly jvm: { readonly mem: { readonly pools: { readonly old: { readonly used_in_bytes: number } } } };
  readonly indices: { readonly store: { readonly size_in_bytes: number } };
}

/** Figures whose names end in `AMillion` are for each million aspects. */
export function measureScale(count: number): Promise<Figures> {
  return Rig.with(async (rig) => {
    const node = await startOpenSearch({ heapMb: HEAP_MB, optimized: true });
    rig.atEnd(() => node.stop());
    const [databaseUrl, data] = [await rig.database(), rig.folder()];
    const coordinator = await rig.cadastre('coordinator', '--database-url', databaseUrl);
    const figures: Record<string, number> = {};
    // A stage takes up to a quarter of an hour, so its figures are shown at once.
    const keep = (stage: Figures): void => {
      console.error(`  ${JSON.stringify(stage)}`);
      for (const [name, value] of Object.entries(stage)) figures[`scale.${name}`] = value;
    };
    keep(await intoLog(coordinator, databaseUrl, count));

    const flags = ['--coordinator', coordinator.url, '--data', data, '--search-url', node.url];
    const started = performance.now();
    const broker = await rig.cadastre('broker', ...flags);
    keep(await intoReplica(broker, await headOf(coordinator), started, count));
    keep(await intoIndex(broker, node.url, count));
    keep({
      'replica.mbAMillion': forAMillion(sizeOf(join(data, 'replica')) / MB, count),
      'replica.peakMb': broker.memoryMb().peak,
    });
    keep(await queryTimes(coordinator, broker, count / ASPECTS_A_DATASET));
    return figures;
  });
}

/** The bodies are made on the way, since they would not fit in memory. So the rate is a lower bound, and CPU time the better guide. */
async function intoLog(coordinator: Running, databaseUrl: string, count: number): Promise<Figures> {
  const groups = aspects(count, 100);
  const send = async (): Promise<void> => {
    for (const group of groups) {
      const body = JSON.stringify({ proposals: group.map(mcpOf), async: 'true' });
      await coordinator.call('/aspects?action=ingestProposalBatch', body);
    }
  };
  const [file] = await query<{ text: string }>(databaseUrl, `SELECT pg_read_file('postmaster.pid') AS text`);
  const postgres = parseInt(file?.text ?? '', 10);
  const [own, postgresBefore] = [coordinator.cpuSeconds(), cpuSecondsOf(postgres)];
  const seconds = await secondsOf(() => Promise.all(Array.from({ length: CONNECTIONS }, send)));
  const coordinatorSeconds = coordinator.cpuSeconds() - own;
  const [size] = await query<{ bytes: string }>(databaseUrl, 'SELECT pg_database_size(current_database()) AS bytes');
  return {
    'log.rate': count / seconds,
    'log.coordinatorCpuAMillion': forAMillion(coordinatorSeconds, count),
    'log.postgresCpuAMillion': forAMillion(cpuSecondsOf(postgres) - postgresBefore, count),
    'log.mbAMillion': forAMillion(Number(size?.bytes) / MB, count),
    'log.peakMb': coordinator.memoryMb().peak,
  };
}

/** From the start of the process. A broker leaves OpenSearch alone until it is within 20,000 changes of the head. */
async function intoReplica(broker: Running, head: number, started: number, count: number): Promise<Figures> {
  const isThere = async (): Promise<boolean> => (await metricOf(broker, 'cadastre_replica_sequence')) === head;
  await until('the replica has caught up', isThere, MAX_WAIT_MS);
  return {
    'replica.rate': count / ((performance.now() - started) / 1000),
    'replica.cpuAMillion': forAMillion(broker.cpuSeconds(), count),
  };
}

/** From the moment that the replica has caught up. */
async function intoIndex(broker: Running, url: string, count: number): Promise<Figures> {
  const stats = async (): Promise<NodeStats> => {
    const { nodes } = (await (await fetch(`${url}/_nodes/stats`)).json()) as { nodes: Record<string, NodeStats> };
    return Object.values(nodes)[0] as NodeStats;
  };
  const isFilled = async (): Promise<boolean> => (await metricOf(broker, 'cadastre_search_rebuilds_total')) > 0;
  const [before, own] = [await stats(), broker.cpuSeconds()];
  const seconds = await secondsOf(async () => {
    await until('an index is in use', isFilled, MAX_WAIT_MS);
    await untilSearchable(broker, count);
  });
  const brokerSeconds = broker.cpuSeconds() - own;
  assert.ok((await fetch(`${url}/_flush`, { method: 'POST' })).ok);
  const { process, jvm, indices } = await stats();
  const openSearchSeconds = (process.cpu.total_in_millis - before.process.cpu.total_in_millis) / 1000;
  return {
    'index.rate': count / seconds,
    'index.brokerCpuAMillion': forAMillion(brokerSeconds, count),
    'index.openSearchCpuAMillion': forAMillion(openSearchSeconds, count),
    'index.mbAMillion': forAMillion(indices.store.size_in_bytes / MB, count),
    'index.oldHeapMb': jvm.mem.pools.old.used_in_bytes / MB,
  };
}

function untilSearchable(broker: Running, count: number): Promise<void> {
  const isWhole = async (): Promise<boolean> => (await searchable(broker)) === count / ASPECTS_A_DATASET;
  return until('every dataset is searchable', isWhole, MAX_WAIT_MS);
}

async function queryTimes(coordinator: Running, broker: Running, datasets: number): Promise<Figures> {
  const random = seeded(1);
  const find = (text: string): Promise<Found> => broker.call(`/api/v1/search?q=${text}`);
  const timed = async (name: string, count: number, ask: (dataset: number) => Promise<void>): Promise<Figures> => {
    const times = (await timeEach(2 * count, () => ask(random(datasets)))).slice(count);
    return { [`${name}P50Ms`]: percentile(times, 50), [`${name}P95Ms`]: percentile(times, 95) };
  };
  return {
    ...(await timed('keyRead', 200, (dataset) =>
      broker.call(`/api/v1/entities/${encodeURIComponent(urnOf(dataset))}`),
    )),
    ...(await timed('search', 200, async (dataset) =>
      assert.equal((await find(markOf(dataset))).results[0]?.urn, urnOf(dataset)),
    )),
    ...(await timed('broadSearch', 20, async () => assert.ok((await find('customer')).total > datasets / 2))),
    ...(await timed('ask', 10, async (dataset) => {
      const question = encodeURIComponent(`Which orders have no refund in ${markOf(dataset)}?`);
      assert.equal((await broker.call<Found>(`/api/v1/ask?q=${question}`)).results[0]?.urn, urnOf(dataset));
    })),
    ...(await timed('found', 50, async (dataset) => {
      const word = `x${markOf(random(10_000_000))}`;
      const value = JSON.stringify({ description: word });
      const edit = mcpOf({ urn: urnOf(dataset), aspectName: 'editableDatasetProperties', value });
      await coordinator.call('/api/v1/proposals', JSON.stringify([edit]));
      await until('a write is found', async () => (await find(`"${word}"`)).total > 0, 60_000);
    })),
  };
}

function sizeOf(folder: string): number {
  return readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
}
