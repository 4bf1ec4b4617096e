import { setTimeout as sleep } from 'node:timers/promises';
import { datasetUrn, mcp } from '../support/server.js';
import { COUNTER, type Count, type Read } from './checker.js';

const TIMEOUT_MS = 3000;

const counted = ({ urn, count, writer }: Count, rest = {}) =>
  mcp(urn, COUNTER, { description: String(count), name: writer }, rest);

/** Writers, readers and a follower that go on through any fault, and note what they are told. */
export function startWorkload(urls: string[], brokerUrls: string[], produce, random: (below: number) => number) {
  const notes = { acknowledged: [] as Count[], reads: [] as Read[], followed: [], faults: [] as string[] };
  const latest = new Map<string, number>();
  let running = true;

  async function call(among: string[], path: string, body = undefined) {
    const init = body && {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json' },
    };
    const reply = await fetch(among[random(among.length)] + path, {
      ...init,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await reply.text();
    if (![200, 422, 429, 503].includes(reply.status)) notes.faults.push(`${path} answered ${reply.status}: ${text}`);
    if (reply.status !== 200) throw new Error(text);
    return { body: JSON.parse(text), warned: reply.headers.has('cadastre-behind') };
  }

  async function countsOf(among: string[], urns: string[]) {
    const ids = urns.map((urn) => encodeURIComponent(urn).replace(/[()]/g, (mark) => (mark === '(' ? '%28' : '%29')));
    const { body, warned } = await call(among, `/entitiesV2?ids=List(${ids.join()})&aspects=List(${COUNTER})`);
    return {
      seen: Object.values<{ aspects: object }>(body.results).map(({ aspects }) =>
        Number(aspects[COUNTER]?.value.description ?? 0),
      ),
      warned,
    };
  }

  function acknowledge(counts: Count[]) {
    notes.acknowledged.push(...counts);
    for (const { urn, count } of counts) latest.set(urn, Math.max(count, latest.get(urn) ?? 0));
  }

  /** Counts up on the condition that nobody else has, so a request that lands after its time-out cannot undo a later one. */
  async function increment(writer: string, urns: string[]) {
    const [count] = (await countsOf(urls, urns)).seen;
    const counts = urns.map((urn) => ({ urn, count: count + 1, writer }));
    await call(
      urls,
      '/api/v1/proposals',
      counts.map((each) => counted(each, { headers: { 'If-Version-Match': String(count || -1) } })),
    );
    acknowledge(counts);
  }

  /** Unconditional, so only the intake keeps these from being applied twice or out of order. */
  async function produceNext(urns: string[]) {
    const counts = urns.map((urn) => ({ urn, count: (latest.get(urn) ?? 0) + 1, writer: 'kafka' }));
    await produce(counts.map((each) => ({ key: each.urn, value: JSON.stringify(counted(each)) })));
    acknowledge(counts);
  }

  async function read(urns: string[]) {
    const acknowledged = latest.get(urns[0]) ?? 0;
    notes.reads.push({ acknowledged, ...(await countsOf(brokerUrls, urns)) });
  }

  async function follow() {
    const { sequence = 0, id = '' } = notes.followed.at(-1) ?? {};
    const { body } = await call(urls, `/sync/delta?after=${sequence}&afterId=${id}&wait=1`);
    notes.followed.push(...body.changes.map((change) => ({ sequence: change.sequence, id: change.id })));
  }

  async function repeat(step: () => Promise<void>, pauseMs: number) {
    while (running)
      await step().then(
        () => sleep(pauseMs),
        () => sleep(200),
      );
  }

  const pairs = [0, 1].map((pair) => ['left', 'right'].map((side) => datasetUrn(`faults.pair${pair}.${side}`)));
  const viaKafka = produce ? Array.from({ length: 8 }, (_, index) => datasetUrn(`faults.kafka${index}`)) : [];
  const loops = Promise.all([
    ...pairs.flatMap((pair, index) => [repeat(() => increment(`own${index}`, pair), 30), repeat(() => read(pair), 30)]),
    ...[0, 1, 2].map((racer) => repeat(() => increment(`racer${racer}`, [datasetUrn('faults.contested')]), 30)),
    produce && repeat(() => produceNext(viaKafka), 100),
    repeat(follow, 100),
  ]);

  return {
    notes,
    async stop() {
      running = false;
      await loops;
    },
    /** Whether everything that was produced to Kafka has been consumed. */
    async isDrained() {
      for (const urn of viaKafka) if ((await countsOf(urls, [urn])).seen[0] < (latest.get(urn) ?? 0)) return false;
      return true;
    },
  };
}
