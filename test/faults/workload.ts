import { setTimeout as sleep } from 'node:timers/promises';
import { datasetUrn, mcp } from '../support/server.js';
import { COUNTER, type Count, countIn, type FailedRead, type Read, WAYS } from './checker.js';
import { Refused, type Server } from './servers.js';
import { serversOf, type Topology } from './topologies.js';
import type { startWitness } from './witness.js';

/** Shorter than some faults, so that a write can land after its sender has given up. */
const WRITE_TIMEOUT_MS = 3000;
/** A request that was on its way when a fault ended may still meet it. */
const EXCUSE_LASTS_MS = 1000;

/** A word that search finds only in the description of this count. */
export const wordOf = (count: number) => `mark${count}x`;
/** The one upstream that an entity has at this count. */
export const sourceOf = (count: number) => datasetUrn(`source${count}`, 'sources');
export const lineagePath = (urn: string, direction: string) =>
  `/api/v1/lineage/${encodeURIComponent(urn)}?direction=${direction}`;

const counted = ({ urn, count, writer }: Count, rest = {}) =>
  mcp(urn, COUNTER, { description: `${count} ${wordOf(count)}`, name: writer }, rest);
const derived = ({ urn, count }: Count) =>
  mcp(urn, 'upstreamLineage', { upstreams: [{ dataset: sourceOf(count), type: 'TRANSFORMED' }] });

/** Entities that are always written in one request. They are alone on their platform. */
const together = (platform: string, ...names: string[]) => ({
  platform,
  urns: names.map((name) => datasetUrn(name, platform)),
});
type Together = ReturnType<typeof together>;

/** Three ways to ask for the same counts. */
const QUESTIONS = {
  key: ({ urns }: Together) => {
    const ids = urns.map((urn) => encodeURIComponent(urn).replace(/[()]/g, (mark) => (mark === '(' ? '%28' : '%29')));
    return {
      path: `/entitiesV2?ids=List(${ids.join()})&aspects=List(${COUNTER})`,
      counts: ({ results }) => urns.map((urn) => parseInt(results[urn]?.aspects[COUNTER]?.value.description ?? 0)),
    };
  },
  search: ({ urns, platform }: Together) => ({
    path: `/api/v1/search?q=*&type=dataset&filter=platform:urn:li:dataPlatform:${platform}`,
    counts: ({ results }) => urns.map((urn) => parseInt(results.find((hit) => hit.urn === urn)?.description ?? 0)),
  }),
  lineage: ({ urns }: Together) => ({
    path: lineagePath(urns[0], 'upstream'),
    counts: ({ edges }) => (edges.length ? edges.map(({ upstream }) => Number(/source(\d+)/.exec(upstream)[1])) : [0]),
  }),
};

const describe = (error) => [error.message, error.cause?.message].filter(Boolean).join(': ');

/** Writers, readers and a follower that go on through any fault, and note what they are told. */
export function createWorkload(
  topology: Topology,
  witness: ReturnType<typeof startWitness>,
  random: (below: number) => number,
) {
  const notes = {
    acknowledged: [] as Count[],
    reads: [] as Read[],
    failedReads: [] as FailedRead[],
    failedWrites: 0,
    /** Replies that no fault excuses. */
    wrongReplies: [] as string[],
  };
  const [latest, sent] = [new Map<string, number>(), new Map<string, number>()];
  const excuses = new Map<Server, { fault: string; until: number; way?: Read['way'] }>();
  const servers = serversOf(topology);
  const pick = <Item>(items: readonly Item[]) => items[random(items.length)];
  const raise = (counts: Map<string, number>, { urn, count }: Count) =>
    counts.set(urn, Math.max(count, counts.get(urn) ?? 0));

  function noteUnless(statuses: number[], error: unknown) {
    if (error instanceof Refused && !statuses.includes(error.status)) notes.wrongReplies.push(error.message);
  }

  async function read(server: Server, way: Read['way'], entities: Together) {
    const [first] = entities.urns;
    const [began, acknowledged] = [performance.now(), latest.get(first) ?? 0];
    const { path, counts } = QUESTIONS[way](entities);
    const reply = await server.call(path).catch((error) => {
      const { fault, until = 0, way: excused = way } = excuses.get(server) ?? {};
      const excuse = began < until && way === excused ? fault : undefined;
      noteUnless([503], error);
      notes.failedReads.push({ server: server.name, way, why: describe(error), excuse });
    });
    if (!reply) return undefined;
    const [seen, { warned }] = [counts(reply.body), reply];
    notes.reads.push({ server: server.name, way, acknowledged, sent: sent.get(first) ?? 0, seen, warned });
    return seen[0];
  }

  function acknowledge(counts: Count[]) {
    notes.acknowledged.push(...counts);
    for (const each of counts) raise(latest, each);
  }

  /** Counts up on the condition that nobody else has, so a request that lands after its time-out cannot undo a later one. */
  async function increment(writer: string, entities: Together) {
    const count = await read(pick(servers), 'key', entities);
    if (count === undefined) return;
    const counts = entities.urns.map((urn) => ({ urn, count: count + 1, writer }));
    const headers = { 'If-Version-Match': String(count || -1) };
    const proposals = [...counts.map((each) => counted(each, { headers })), derived(counts[0])];
    for (const each of counts) raise(sent, each);
    try {
      await pick(servers).call('/api/v1/proposals', proposals, WRITE_TIMEOUT_MS);
      acknowledge(counts);
    } catch (error) {
      noteUnless([422, 429, 503], error);
      notes.failedWrites++;
    }
  }

  /** Unconditional, so only the intake keeps these from being applied twice or out of order. */
  async function produceNext({ urns }: Together) {
    const counts = urns.map((urn) => ({ urn, count: (latest.get(urn) ?? 0) + 1, writer: 'kafka' }));
    await topology.kafka.produce(counts.map((each) => ({ key: each.urn, value: JSON.stringify(counted(each)) }))).then(
      () => acknowledge(counts),
      () => notes.failedWrites++,
    );
  }

  const follow = () => witness.catchUp(pick(topology.sides).coordinator).catch((error) => noteUnless([503], error));

  const pair = together('pair', 'left', 'right');
  const contested = together('contested', 'prize');
  const viaKafka = together('streamed', ...(topology.kafka ? ['one', 'two', 'three', 'four'] : []));
  const steps: [step: () => Promise<unknown>, pauseMs: number][] = [
    [() => increment('owner', pair), 250],
    [() => increment('racer0', contested), 600],
    [() => increment('racer1', contested), 600],
    ...topology.replicas.map((server): (typeof steps)[0] => [() => read(server, pick(WAYS), pair), 250]),
    [follow, 400],
  ];
  if (topology.kafka) steps.push([() => produceNext(viaKafka), 1000]);
  let running = false;
  let loops: Promise<unknown>;

  return {
    notes,
    start() {
      running = true;
      loops = Promise.all(
        steps.map(async ([step, pauseMs]) => {
          for (; running; await sleep(random(2 * pauseMs)))
            await step().catch((error) => notes.wrongReplies.push(`a reply cannot be read: ${error.stack}`));
        }),
      );
    },
    async stop() {
      running = false;
      await loops;
    },
    /** Lets reads of these servers fail, until the function that it gives is called. */
    excuse(fault: string, affected: Server[], way?: Read['way']) {
      const excuse = { fault, until: Infinity, way };
      for (const server of affected) excuses.set(server, excuse);
      return () => void (excuse.until = performance.now() + EXCUSE_LASTS_MS);
    },
    /** What was produced to Kafka last. */
    produced: () => viaKafka.urns.map((urn) => ({ urn, count: latest.get(urn) ?? 0 })),
    /** Goes back to the counts of a restored log. What came by Kafka is still owed, since the intake goes back too. */
    rewind() {
      for (const urn of [...pair.urns, ...contested.urns]) {
        const last = witness.log.findLast((change) => change.urn === urn && change.aspectName === COUNTER);
        const count = last ? countIn(last).count : 0;
        latest.set(urn, count);
        sent.set(urn, count);
      }
      for (const write of notes.acknowledged) write.undone ||= write.count > latest.get(write.urn);
    },
  };
}
