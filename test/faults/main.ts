// `npm run test:faults`: concurrent load while processes die, freeze and lose their connections, then a check of every invariant.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Option, program } from 'commander';
import { seeded } from '../../bench/catalog.js';
import { VERSIONED } from '../support/kafka-client.js';
import { eventually, runCli } from '../support/server.js';
import { violations } from './checker.js';
import { TOPOLOGIES } from './topologies.js';
import { startWorkload } from './workload.js';

const RECOVERY_MS = 180_000;

const options = program
  .option('--seed <number>', 'chooses the faults', Number, 1)
  .option('--rounds <number>', 'faults in each topology, about 10 s each', Number, 10)
  .addOption(new Option('--only <topology>').choices(Object.keys(TOPOLOGIES)))
  .parse()
  .opts();
if (!Number.isInteger(options.seed) || !(options.rounds >= 1)) program.error('--seed and --rounds take whole numbers');

const getJson = async (url: string) => (await fetch(url)).json();
const untilReady = (urls: string[]) =>
  eventually(async () => {
    for (const url of urls)
      assert.deepEqual(
        Object.entries((await getJson(`${url}/ready`)).checks).filter(([, state]) => state !== 'ok'),
        [],
      );
  }, RECOVERY_MS);

async function wholeLog(url: string) {
  const log = [];
  for (let page = { through: 0, head: 1, changes: [] }; page.through < page.head; log.push(...page.changes)) {
    page = await getJson(`${url}/sync/delta?after=${page.through}`);
  }
  return log;
}

async function run({ coordinatorUrls, brokerUrls, kafka, faults }): Promise<string[]> {
  const urls = [...new Set([...coordinatorUrls, ...brokerUrls])];
  await untilReady(urls);
  const random = seeded(options.seed);
  const workload = startWorkload(urls, brokerUrls, kafka?.produce, seeded(options.seed + 1));
  const { notes } = workload;
  try {
    for (let round = 1; round <= options.rounds; round++) {
      const name = Object.keys(faults)[random(Object.keys(faults).length)];
      await sleep(2000 + random(2000));
      await faults[name](() => sleep(500 + random(6000)));
      console.log(`round ${round}: ${name}; ${notes.acknowledged.length} writes acknowledged so far`);
    }
    await untilReady(urls);
    const stalledAt = notes.acknowledged.length;
    await eventually(
      () =>
        assert.ok(
          notes.acknowledged.slice(stalledAt).some(({ writer }) => writer !== 'kafka'),
          'writes do not recover',
        ),
      RECOVERY_MS,
    );
  } finally {
    await workload.stop();
  }

  const [url] = coordinatorUrls;
  await eventually(async () => assert.ok(await workload.isDrained(), 'records stay unconsumed'), RECOVERY_MS);
  if (kafka)
    await eventually(
      async () => assert.match(await (await fetch(`${url}/metrics`)).text(), /^cadastre_kafka_relay_lag 0$/m),
      RECOVERY_MS,
    );
  const log = await wholeLog(url);
  const records = await kafka?.readAll(VERSIONED);
  const published = records?.map(({ key, headers }) => ({
    urn: String(key),
    sequence: Number(headers['cadastre-sequence']),
  }));
  const rejections = (await getJson(`${url}/api/v1/rejections`)).rejections.map(({ reason }) => reason);
  const found = [...notes.faults, ...violations({ ...notes, log, published, rejections })];
  for (const broker of brokerUrls) {
    const { code, stdout, stderr } = await runCli(['verify', '--server', broker]);
    if (code !== 0) found.push(`cadastre verify: ${stdout}${stderr}`);
  }
  console.log(
    `checked ${log.length} changes, ${notes.acknowledged.length} acknowledged writes and ${notes.reads.length} reads`,
  );
  return found;
}

for (const [name, start] of Object.entries(TOPOLOGIES)) {
  if (options.only && options.only !== name) continue;
  console.log(`${name}, seed ${options.seed}`);
  const topology = await start();
  const found = await run(topology).finally(topology.stop);
  for (const violation of found.slice(0, 50)) console.log(`VIOLATION: ${violation}`);
  console.log(`${name}: ${found.length} violations`);
  if (found.length > 0) process.exitCode = 1;
}
