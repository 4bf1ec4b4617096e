import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { mcp } from '../support/server.js';
import { COUNTER, countIn, type Logged } from './checker.js';
import type { Run } from './kinds.js';
import type { Server } from './servers.js';
import { serversOf, type Topology } from './topologies.js';
import { lineagePath, sourceOf, wordOf } from './workload.js';

const RECOVERY_MS = 120_000;
const RETRY_MS = 250;

/** Retries until `check` stops throwing. Otherwise it fails with `complaint`. */
export async function within<Result>(complaint: string, check: () => Result, timeoutMs = RECOVERY_MS) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(RETRY_MS)) {
    try {
      return await check();
    } catch (cause) {
      if (Date.now() > deadline)
        throw new Error(`${complaint} after ${timeoutMs / 1000} s: ${cause.message}`, { cause });
    }
  }
}

export async function untilReady(topology: Topology) {
  for (const server of serversOf(topology)) await within(`${server.name} is not ready`, () => server.call('/ready'));
}

/** Waits until each coordinator takes a write, and each replica shows it. Kafka's part may still be recovering. */
export async function untilServing({ sides, replicas }: Topology) {
  const probe = mcp('urn:li:tag:probe', 'tagProperties', { name: 'probe', description: randomUUID() });
  for (const { broker } of sides)
    await within(`${broker.name} takes no write`, () => broker.call('/api/v1/proposals', [probe]));
  for (const server of replicas) {
    await within(`${server.name} has not caught up`, async () => {
      const { body, warned } = await server.call('/api/v1/search?q=probe&type=tag');
      assert.ok(!warned, 'it says that it is behind');
      return body;
    }).then(({ results }) =>
      assert.equal(results[0]?.description, probe.aspect.json.description, `${server.name} missed a write`),
    );
  }
}

/** Waits until the relay has passed what the log holds now. */
export async function untilPublished({ sides: [{ coordinator }] }: Topology, complaint: string, timeoutMs?: number) {
  const head = async () => (await coordinator.json('/sync/head')).sequence;
  const goal = await head();
  const passed = async () => {
    const position = (await head()) - (await coordinator.metric('cadastre_kafka_relay_lag'));
    assert.ok(position >= goal, `the relay is at ${position} of ${goal}`);
  };
  await within(complaint, passed, timeoutMs);
}

/** Stops the load, waits until everything has caught up, and compares each replica's answers with the model. */
export async function settle({ topology, workload, witness }: Run) {
  const [{ coordinator }] = topology.sides;
  await workload.stop();
  await untilReady(topology);
  await within('records stay unconsumed', async () => {
    await witness.catchUp(coordinator);
    for (const { urn, count } of workload.produced()) {
      const last = witness.log.findLast((change) => change.urn === urn && change.aspectName === COUNTER);
      assert.ok((last ? countIn(last).count : 0) >= count, `${urn} has not reached ${count}`);
    }
  });
  await untilServing(topology);
  if (topology.kafka) await untilPublished(topology, 'Kafka has not caught up');
  await witness.catchUp(coordinator);
  const current = new Map(witness.log.map((change) => [`${change.urn} ${change.aspectName}`, change]));
  for (const server of topology.replicas) {
    await within(`${server.name} reports a lag`, async () =>
      assert.equal(await server.metric('cadastre_replica_lag'), 0),
    );
    if (topology.search) {
      await within(`${server.name} reports a lag of OpenSearch`, async () =>
        assert.equal(await server.metric('cadastre_search_lag'), 0),
      );
    }
    await compare(server, [...current.values()]);
  }
}

async function compare(server: Server, current: Logged[]) {
  const live = (aspect: string) => current.filter(({ aspectName, value }) => aspectName === aspect && value !== null);
  const same = (what: string, actual: string[], expected: string[]) =>
    assert.ok(
      String(actual.toSorted()) === String(expected.toSorted()),
      `${server.name} answers ${what} with [${actual}], and the model with [${expected}]`,
    );
  const ask = (path: string) =>
    within(`${server.name} does not answer ${path}`, async () => {
      const { body, warned } = await server.call(path);
      assert.ok(!warned, 'it says that it is behind');
      return body;
    });
  const urnsOf = (entities: { urn: string }[]) => entities.map(({ urn }) => urn);
  const found = async (text: string) =>
    urnsOf((await ask(`/api/v1/search?q=${text}&type=dataset&correct=false&limit=100`)).results);

  same('a search for everything', await found('*'), urnsOf(live('datasetKey')));
  const counts = live(COUNTER).map(countIn);
  const derived = new Set(urnsOf(live('upstreamLineage')));
  for (const count of new Set(counts.flatMap((each) => [each.count, each.count - 1]))) {
    const holders = urnsOf(counts.filter((each) => each.count === count));
    same(`a search for ${wordOf(count)}`, await found(wordOf(count)), holders);
    const { edges } = await ask(lineagePath(sourceOf(count), 'downstream'));
    same(
      `the lineage below ${sourceOf(count)}`,
      edges.map(({ downstream }) => downstream),
      holders.filter((urn) => derived.has(urn)),
    );
  }
  for (const { urn, count } of counts) {
    const { edges } = await ask(lineagePath(urn, 'upstream'));
    same(
      `the lineage above ${urn}`,
      edges.map(({ upstream }) => upstream),
      derived.has(urn) ? [sourceOf(count)] : [],
    );
    const { value } = await ask(`/api/v1/entities/${encodeURIComponent(urn)}/aspects/${COUNTER}`);
    same(`the count of ${urn}`, [String(parseInt(value.description))], [String(count)]);
  }
}
