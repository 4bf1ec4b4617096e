import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '#base/errors';
import { Client, type ClientOptions } from '../client.js';
import { ingest } from './ingest.js';
import { findSources } from './sources.js';
import { faultLine, reasonLines, succeeded } from './tally.js';

const RETRY_MS = 100;

/**
 * Sends a folder's files to a server in the order of their names, one at a time, so that its runs are apart in time too.
 * Resolves once a search finds all of it, and throws unless every proposal is accepted.
 */
export async function loadDemo(server: ClientOptions, folder: string): Promise<void> {
  const client = new Client(server);
  for (const source of await findSources([folder])) {
    const tally = await ingest(client, [source], {});
    if (succeeded(tally)) continue;
    const causes = [tally.stopped ?? [], tally.brokenFiles.map(faultLine), reasonLines('rejected', tally.rejections)];
    throw new Failure('rejected', ['the demo did not load whole:', ...causes.flat()].join('\n'));
  }
  while (await isIndexBehind(server)) await sleep(RETRY_MS);
}

async function isIndexBehind(server: ClientOptions): Promise<boolean> {
  let isBehind = false;
  await new Client({ ...server, onBehind: () => (isBehind = true) }).call('GET /api/v1/search', { limit: 1 });
  return isBehind;
}
