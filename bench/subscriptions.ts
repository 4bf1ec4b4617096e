import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Reply } from '#core/api';
import { ASPECTS_A_DATASET, FAMILY, urnOf } from './catalog.js';
import { searchable } from './reads.js';
import { Rig, until } from './rig.js';
import { batchBodies, ingestRate, type Figures } from './writes.js';

const SUBSCRIPTIONS = 100;
const FORMATS = ['slack', 'teams', 'json'];

/** Five kinds, by turns. All but the first match some of a first ingestion, and so get deliveries. */
function filterOf(at: number, datasets: number): object {
  const dataset = (at * 997) % datasets;
  const owner = `urn:li:corpuser:user${at}`;
  const filters = [
    { owner, upstream: true, breaking: true, failedAssertions: true },
    { urns: [urnOf(dataset)] },
    { urns: [urnOf(dataset)], upstream: true },
    { query: `area${Math.floor(dataset / FAMILY)}` },
    { owner, aspects: ['schemaMetadata', 'ownership'] },
  ];
  return filters[at % filters.length] ?? {};
}

/** `serve` takes the catalog without subscriptions, and then a fresh one with them. */
export async function measureSubscriptions(count: number): Promise<Figures> {
  const bodies = batchBodies(count);
  const [plain, subscribed] = [await ingest(bodies, count, 0), await ingest(bodies, count, SUBSCRIPTIONS)];
  return {
    unsubscribedRate: plain.rate,
    subscribedRate: subscribed.rate,
    unsubscribedCpuSeconds: plain.cpuSeconds,
    subscribedCpuSeconds: subscribed.cpuSeconds,
  };
}

/** The CPU time runs until everything is indexed and delivered, so that work which is only put off counts too. */
function ingest(
  bodies: readonly Buffer[],
  count: number,
  subscriptions: number,
): Promise<{ rate: number; cpuSeconds: number }> {
  return Rig.with(async (rig) => {
    const reached = new Set<string | undefined>();
    const receiver = createServer((request, reply) => {
      reached.add(request.url);
      request.resume().on('end', () => reply.end());
    });
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    rig.atEnd(() => receiver.close());
    const host = `127.0.0.1:${(receiver.address() as AddressInfo).port}`;
    const serve = await rig.cadastre('serve', '--database-url', await rig.database(), '--webhook-allow', host);
    const datasets = count / ASPECTS_A_DATASET;
    await searchable(serve);
    for (let at = 0; at < subscriptions; at++) {
      const subscription = { name: `s${at}`, url: `http://${host}/${at}`, format: FORMATS[at % FORMATS.length] };
      await serve.call('/api/v1/subscriptions', JSON.stringify({ ...subscription, filter: filterOf(at, datasets) }));
    }

    const before = serve.cpuSeconds();
    const rate = await ingestRate(serve, bodies, count);
    await until('every dataset is searchable', async () => (await searchable(serve)) === datasets);
    await until('everything is delivered', async () => {
      if (reached.size < subscriptions * 0.75) return false;
      const listed = await serve.call<Reply<'GET /api/v1/subscriptions'>>('/api/v1/subscriptions');
      return listed.subscriptions.every(({ state }) => state === 'idle');
    });
    assert.ok(reached.size <= subscriptions * 0.8);
    return { rate, cpuSeconds: serve.cpuSeconds() - before };
  });
}
