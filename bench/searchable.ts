import assert from 'node:assert/strict';
import { ASPECTS_A_DATASET } from './catalog.js';
import { searchable } from './reads.js';
import { Rig, until } from './rig.js';
import { forAMillion, secondsOf, serversCpuSeconds } from './timing.js';
import { batchBodies, ingestRate, type Figures } from './writes.js';

/** From the first request to `serve` on Postgres until a search finds every dataset, and says that it is not behind. */
export function measureSearchable(count: number): Promise<Figures> {
  return Rig.with(async (rig) => {
    const server = await rig.cadastre('serve', '--database-url', await rig.database());
    const bodies = batchBodies(count);
    assert.equal(await searchable(server), 0);
    const cpu = serversCpuSeconds();
    const seconds = await secondsOf(async () => {
      await ingestRate(server, bodies, count);
      await until('the index has caught up', async () => {
        const reply = await fetch(`${server.url}/api/v1/search?q=*&type=dataset&limit=0&facets=none`);
        const { total } = (await reply.json()) as { total: number };
        return !reply.headers.has('cadastre-behind') && total === count / ASPECTS_A_DATASET;
      });
    });
    return { searchableRate: count / seconds, searchableCpuSeconds: forAMillion(serversCpuSeconds() - cpu, count) };
  });
}
