import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { broadSearchTimes } from './broad-search.js';
import { ASPECTS_A_DATASET, FAMILY, markOf, seeded, urnOf } from './catalog.js';
import { timeToFound, type Found } from './found.js';
import { metricOf, Rig, until, type Running } from './rig.js';
import { forAMillion, percentile, secondsOf, serversCpuSeconds, timeEach } from './timing.js';
import { batchBodies, ingestRate, sendBatches, unchangedRate, headOf, type Figures } from './writes.js';

const QUERIES = 300;

const entityPath = (dataset: number): string => `/api/v1/entities/${encodeURIComponent(urnOf(dataset))}`;
const lineagePath = (dataset: number): string =>
  `/api/v1/lineage/${encodeURIComponent(urnOf(dataset))}?direction=downstream`;

export async function searchable(server: Running): Promise<number> {
  return server.call<Found>('/api/v1/search?q=*&type=dataset&limit=1').then(
    ({ total }) => total,
    () => 0,
  );
}

interface Start {
  readonly seconds: number;
  readonly cpuSeconds: number;
}

/** Timed from the start of its process, because a broker has begun to catch up before it listens. */
export async function newBroker(rig: Rig, coordinator: Running): Promise<Start & { broker: Running }> {
  const head = await headOf(coordinator);
  const [started, cpu] = [performance.now(), serversCpuSeconds()];
  const broker = await rig.cadastre('broker', '--coordinator', coordinator.url);
  await until('the broker has caught up', async () => (await metricOf(broker, 'cadastre_replica_sequence')) === head);
  return { broker, seconds: (performance.now() - started) / 1000, cpuSeconds: serversCpuSeconds() - cpu };
}

/** What a broker takes with nothing to catch up on. The least of three, so that noise cannot raise the catch-up rate. */
async function quickestStart(rig: Rig, coordinator: Running): Promise<Start> {
  const starts: Start[] = [];
  while (starts.length < 3) {
    const { broker, ...start } = await newBroker(rig, coordinator);
    await broker.stop();
    starts.push(start);
  }
  return starts.reduce((least, each) => (each.seconds < least.seconds ? each : least));
}

/** Ingests a catalog with no broker running, then starts one and queries it. Some figures are taken at one size only. */
export function measureCatalog(count: number, size: 'small' | 'large'): Promise<Figures> {
  return Rig.with(async (rig) => {
    const datasets = count / ASPECTS_A_DATASET;
    const coordinator = await rig.cadastre('coordinator', '--database-url', await rig.database());
    const empty = await quickestStart(rig, coordinator);
    const bodies = batchBodies(count);
    const [idle, cpu] = [coordinator.cpuSeconds(), serversCpuSeconds()];
    const figures: Figures = {
      batchRate: await ingestRate(coordinator, bodies, count),
      batchCpuSeconds: forAMillion(serversCpuSeconds() - cpu, count),
      coordinatorCpuSeconds: forAMillion(coordinator.cpuSeconds() - idle, count),
    };
    if (size === 'small') figures.unchangedRate = await unchangedRate(coordinator, batchBodies(count, 2), count);

    const head = await headOf(coordinator);
    const { broker, seconds, cpuSeconds } = await newBroker(rig, coordinator);
    figures.rebuildRate = count / (seconds - empty.seconds);
    figures.rebuildCpuSeconds = forAMillion(cpuSeconds - empty.cpuSeconds, count);
    assert.equal(await searchable(broker), datasets);

    Object.assign(figures, await queryTimes(broker, datasets, head));
    Object.assign(figures, await broadSearchTimes(broker, datasets, size === 'large' ? rig : undefined));
    Object.assign(figures, { coordinatorPeakMb: coordinator.memoryMb().peak, brokerPeakMb: broker.memoryMb().peak });
    if (size === 'large') return figures;
    return {
      ...figures,
      ...(await timeToFound(coordinator, broker)),
      ...(await readsDuringIngest(coordinator, broker, count)),
    };
  });
}

async function queryTimes(broker: Running, datasets: number, head: number): Promise<Figures> {
  const random = seeded(1);
  const p95 = async (query: (dataset: number) => Promise<void>): Promise<number> => {
    await timeEach(QUERIES / 3, () => query(random(datasets)));
    return percentile(await timeEach(QUERIES, () => query(random(datasets))), 95);
  };
  const read = (suffix: string) => async (dataset: number) => {
    assert.equal(
      Object.keys((await broker.call<{ aspects: object }>(entityPath(dataset) + suffix)).aspects).length,
      ASPECTS_A_DATASET + 1,
    );
  };
  const nodesOf = async (path: string): Promise<number> => (await broker.call<{ nodes: unknown[] }>(path)).nodes.length;

  const impact = await timeEach(10, async () =>
    assert.equal(await nodesOf(`${lineagePath(0)}&limit=20000`), Math.min(datasets, 10_000)),
  );
  return {
    keyReadP95Ms: await p95(read('')),
    asOfP95Ms: await p95(read(`?asOf=${head}`)),
    searchP95Ms: await p95(async (dataset) =>
      assert.equal((await broker.call<Found>(`/api/v1/search?q=${markOf(dataset)}`)).results[0]?.urn, urnOf(dataset)),
    ),
    lineageP95Ms: await p95(async (dataset) =>
      assert.equal(await nodesOf(`${lineagePath(dataset - (dataset % FAMILY) || FAMILY)}&depth=3`), FAMILY),
    ),
    impactP50Ms: percentile(impact, 50),
    impactP95Ms: percentile(impact, 95),
  };
}

async function readsDuringIngest(coordinator: Running, broker: Running, count: number): Promise<Figures> {
  const newBodies = batchBodies(count + 30_000).slice(count / 100);
  let ingesting = true;
  const ingest = secondsOf(() => sendBatches(coordinator, newBodies)).finally(() => (ingesting = false));
  const times: number[] = [];
  while (ingesting) times.push(...(await timeEach(1, () => broker.call(entityPath(times.length % FAMILY)))));
  return {
    rateBesideReads: (newBodies.length * 100) / (await ingest),
    readDuringIngestP50Ms: percentile(times, 50),
    readDuringIngestP95Ms: percentile(times, 95),
  };
}

export function measureRestart(): Promise<Figures> {
  return Rig.with(async (rig) => {
    const args = ['serve', '--demo', '--data', rig.folder()];
    await (await rig.cadastre(...args)).stop();
    const started = performance.now();
    const server = await rig.cadastre(...args);
    await until('the catalog is searchable', async () => (await searchable(server)) > 0);
    const startSeconds = (performance.now() - started) / 1000;
    await sleep(5000);
    return { startSeconds, serveIdleMb: server.memoryMb().now };
  });
}
