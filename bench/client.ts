import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { datahubIngest } from '../test/support/datahub.js';
import { ASPECTS_A_DATASET, aspects, mcpOf } from './catalog.js';
import { searchable } from './reads.js';
import { Rig, until } from './rig.js';
import { secondsOf } from './timing.js';
import type { Figures } from './writes.js';

const LIMIT_MS = 3_600_000;

function recipeFor(rig: Rig, count: number): object {
  const path = join(rig.folder(), 'catalog.json');
  writeFileSync(path, JSON.stringify([...aspects(count, 100)].flat().map(mcpOf)));
  return { source: { type: 'file', config: { path } } };
}

/** DataHub's real `datahub ingest`, into `serve` and into a server that does nothing. */
export function measureClient(count: number): Promise<Figures> {
  return Rig.with(async (rig) => {
    const recipe = recipeFor(rig, count);
    const server = await startNullServer(rig);
    const nullSeconds = await secondsOf(() => datahubIngest(recipe, { server, limitMs: LIMIT_MS }));
    const serve = await rig.cadastre('serve', '--database-url', await rig.database());
    const clientSeconds = await secondsOf(async () => {
      await datahubIngest(recipe, { server: serve.url, limitMs: LIMIT_MS });
      await until(
        'every dataset is searchable',
        async () => (await searchable(serve)) === count / ASPECTS_A_DATASET,
        60_000,
      );
    });
    return { nullSeconds, clientSeconds, clientRate: count / clientSeconds };
  });
}

/** The same into DataHub Lite. */
export function measureLite(count: number): Promise<Figures> {
  return Rig.with(async (rig) => {
    const sink = {
      type: 'datahub-lite',
      config: { type: 'duckdb', config: { file: join(rig.folder(), 'lite.duckdb') } },
    };
    const recipe = { ...recipeFor(rig, count), sink };
    return {
      liteRate: count / (await secondsOf(() => datahubIngest(recipe, { client: 'datahub-lite', limitMs: LIMIT_MS }))),
    };
  });
}

/** Answers 200 to everything, with the least that the client needs from `/config`. */
async function startNullServer(rig: Rig): Promise<string> {
  const config = JSON.stringify({ noCode: 'true', versions: { 'acryldata/datahub': { version: 'v1.6.0' } } });
  const server = createServer((request, reply) => {
    request
      .resume()
      .on('end', () =>
        reply.setHeader('content-type', 'application/json').end(request.url === '/config' ? config : '{}'),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  rig.atEnd(() => server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
