// `npm run test:faults`: concurrent load through every kind of fault, then a check of every invariant.
import { setTimeout as sleep } from 'node:timers/promises';
import { Option, program } from 'commander';
import { seeded } from '../../bench/catalog.js';
import { VERSIONED } from '../support/kafka-client.js';
import { runCli } from '../support/server.js';
import { violations } from './checker.js';
import { deal } from './deal.js';
import { KINDS, type Run } from './kinds.js';
import { settle, untilReady, untilServing } from './recovery.js';
import { startSubscriber } from './subscriber.js';
import { serversOf, TOPOLOGIES, type Topology } from './topologies.js';
import { startWitness, storedLog } from './witness.js';
import { createWorkload } from './workload.js';

const MAX_VIOLATIONS_SHOWN = 30;

const options = program
  .option('--seed <number>', 'chooses the faults', Number, 1)
  .option('--rounds <number>', 'faults in each topology, about 4 s each; at least one of each kind', Number, 1)
  .option('--faults <kinds>', `only these, separated by commas: ${Object.keys(KINDS).join(', ')}`)
  .addOption(new Option('--only <topology>').choices(Object.keys(TOPOLOGIES)))
  .parse()
  .opts();
if (![options.seed, options.rounds].every(Number.isInteger) || options.rounds < 1)
  program.error('--seed and --rounds take whole numbers');
const chosen: string[] = options.faults?.split(',') ?? Object.keys(KINDS);
for (const kind of chosen) if (!Object.hasOwn(KINDS, kind)) program.error(`--faults: no kind is called "${kind}"`);

/** `opensearch` has the servers of `embedded`, so beside that one it is spared the faults that they share. */
function kindsOf(topology: string) {
  const shares = topology !== 'opensearch' || options.only !== undefined;
  const applies = (only?: string) => (only === undefined ? shares : only === topology);
  return Object.fromEntries(Object.entries(KINDS).filter(([kind, { only }]) => chosen.includes(kind) && applies(only)));
}

function tally(names: readonly string[], always: readonly string[] = []): string {
  const counts = new Map(always.map((name) => [name, 0]));
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => `${name} ${count}`).join(', ') || 'none';
}

/** Stops at the first round that fails, since later ones would only repeat its complaint. */
async function playRounds(run: Run, kinds: typeof KINDS, say: (line: string) => void): Promise<string[]> {
  const { topology, workload } = run;
  const random = seeded(options.seed);
  const dealt = deal(kinds, options.rounds, random);
  if (dealt.length > options.rounds) say(`${dealt.length} rounds, to cover each kind of fault`);
  const played: string[] = [];
  try {
    for (const name of dealt) {
      const began = performance.now();
      // Some outlast the time for which a broker waits for the head, and a writer for its reply.
      const lastingMs = 300 + random(1700) + (random(6) === 0 ? 3000 : 0);
      const round = { ...run, ...topology.sides[random(topology.sides.length)], lasting: () => sleep(lastingMs) };
      played.push(name);
      await sleep(300 + random(600));
      const endExcuse = workload.excuse(name, kinds[name].excuses?.(round) ?? [], kinds[name].excusedWay);
      await kinds[name].run(round);
      const mended = performance.now();
      await untilServing(topology);
      endExcuse();
      const [broken, recovering] = [mended - began, performance.now() - mended].map((ms) => (ms / 1000).toFixed(1));
      say(`round ${played.length}: ${name}, ${broken} s, and ${recovering} s to recover`);
    }
    return [];
  } catch (error) {
    return [`round ${played.length}, ${played.at(-1)}: ${error.message}`];
  } finally {
    say(`faults: ${tally(played, Object.keys(kinds))}`);
  }
}

async function checkHistory({ topology, witness, workload, subscriber, purged }: Run, say: (line: string) => void) {
  const [{ coordinator }] = topology.sides;
  const { acknowledged, reads, failedReads, failedWrites } = workload.notes;
  const stored = await storedLog(coordinator);
  const published = (await topology.kafka?.readAll(VERSIONED))?.map(({ key, headers, value, partition }) => ({
    urn: String(key),
    partition,
    epoch: Number(headers['cadastre-epoch'] ?? 0),
    sequence: Number(headers['cadastre-sequence']),
    id: headers['cadastre-change'] && JSON.parse(String(headers['cadastre-change'])).id,
    bytes: value,
  }));
  const rejections = (await coordinator.json('/api/v1/rejections')).rejections.map(({ reason }) => reason);
  await subscriber.untilDelivered(coordinator);
  const { delivered, troubles } = subscriber;
  const found = violations({ ...workload.notes, ...witness, stored, purged, published, delivered, rejections });
  for (const { name, url } of topology.replicas) {
    const { code, stdout, stderr } = await runCli(['verify', '--server', url, '--token', topology.group.token]);
    if (code !== 0) found.push(`cadastre verify on ${name}: ${stdout}${stderr}`);
  }

  const { log, undone } = witness;
  say(
    `changes: ${log.length}, of which ${log.length - stored.changes.length} trimmed; ${undone.length} undone by restores`,
  );
  if (published) say(`Kafka records: ${published.length}`);
  say(`deliveries: ${delivered.length} taken; the receiver ${tally(troubles)}`);
  say(`writes: ${acknowledged.length} acknowledged, ${failedWrites} requests refused or timed out`);
  say(`reads: ${tally(reads.map(({ way }) => way))}; ${reads.filter(({ warned }) => warned).length} warned`);
  say(`failed reads: ${tally(failedReads.map(({ excuse = 'UNEXPLAINED' }) => excuse))}`);
  return found;
}

async function check(topology: Topology, kinds: typeof KINDS, say: (line: string) => void): Promise<string[]> {
  const witness = startWitness();
  const workload = createWorkload(topology, witness, seeded(options.seed + 1));
  const subscriber = await startSubscriber(seeded(options.seed + 2));
  const run = { topology, witness, workload, subscriber, purged: new Set<string>() };
  const found: string[] = [];
  try {
    const starts = serversOf(topology).map((server) => server.start());
    // One that is still starting when another fails would be left running, and the run would never end.
    await Promise.allSettled(starts);
    await Promise.all(starts);
    await untilReady(topology);
    await untilServing(topology);
    await witness.catchUp(topology.sides[0].coordinator);
    await subscriber.subscribe(topology.sides[0].coordinator);
    workload.start();
    found.push(...(await playRounds(run, kinds, say)));
    await settle(run);
    return found.concat(topology.group.crashes, workload.notes.wrongReplies, await checkHistory(run, say));
  } catch (error) {
    return found.concat(error.message, topology.group.crashes, workload.notes.wrongReplies);
  } finally {
    await workload.stop();
    subscriber.close();
  }
}

const names = Object.keys(TOPOLOGIES).filter(
  (name) => (options.only ?? name) === name && Object.keys(kindsOf(name)).length > 0,
);
if (names.length === 0) program.error(`none of --faults applies to ${options.only}`);

await Promise.all(
  names.map(async (name) => {
    const say = (line: string) => console.log(`${name}: ${line}`);
    say(`seed ${options.seed}`);
    const topology: Topology = await TOPOLOGIES[name]();
    try {
      const found = await check(topology, kindsOf(name), say);
      if (found.length > 0) {
        process.exitCode = 1;
        for (const server of serversOf(topology))
          say(`the log of ${server.name} ends:\n${server.logged().slice(-1500)}`);
      }
      for (const violation of found.slice(0, MAX_VIOLATIONS_SHOWN)) say(`VIOLATION: ${violation}`);
      say(`${found.length} violations`);
    } finally {
      await topology.stop();
    }
  }),
);
