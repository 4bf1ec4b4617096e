import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { datasetUrn, mcp, startServer } from '../support/server.js';
import type { Read } from './checker.js';
import { settle, untilPublished, untilReady, untilServing, within } from './recovery.js';
import type { Server } from './servers.js';
import type { startSubscriber } from './subscriber.js';
import { type Link, serversOf, type Side, type TOPOLOGIES, type Topology } from './topologies.js';
import type { startWitness } from './witness.js';
import type { createWorkload } from './workload.js';

export interface Run {
  readonly topology: Topology;
  readonly witness: ReturnType<typeof startWitness>;
  readonly workload: ReturnType<typeof createWorkload>;
  readonly subscriber: Awaited<ReturnType<typeof startSubscriber>>;
  readonly purged: Set<string>;
}

interface Round extends Run, Side {
  /** Waits for as long as this round's fault is to last. */
  lasting(): Promise<void>;
}

interface Kind {
  /** After the first deal, it is in one of this many. */
  readonly every: number;
  /** Without it, all. */
  readonly only?: keyof typeof TOPOLOGIES;
  /** Whose reads may fail meanwhile. Without it, nobody's. */
  readonly excuses?: (round: Round) => Server[];
  /** Excuses only reads of this way. */
  readonly excusedWay?: Read['way'];
  /** Breaks something and mends it. It throws if the servers take it wrongly. */
  run(round: Round): Promise<unknown>;
}

/** The relay's lease lasts 6 s, and a standby asks for it every second. */
const PAST_THE_LEASE_MS = 8000;
const SLOW_KAFKA_BYTES_PER_SECOND = 200_000;
const NOTICE_MS = 20_000;

const theBroker = ({ broker }: Round) => [broker];
/** A broker that is behind passes key reads to its coordinator. */
const theSide = ({ coordinator, broker }: Round) => [coordinator, broker];
const everyone = ({ topology }: Round) => serversOf(topology);

async function killed(server: Server, meanwhile: () => Promise<unknown>) {
  await server.kill();
  await meanwhile().finally(server.start);
}

async function paused(server: Server, meanwhile: () => Promise<unknown>) {
  server.signal('SIGSTOP');
  await meanwhile().finally(() => server.signal('SIGCONT'));
}

async function cut(links: Link[], meanwhile: () => Promise<unknown>) {
  for (const link of links) link.cut();
  await meanwhile().finally(() => links.forEach((link) => link.mend()));
}

async function slowed(links: Link[], bytesPerSecond: number, meanwhile: () => Promise<unknown>) {
  for (const link of links) link.slow(bytesPerSecond);
  await meanwhile().finally(() => links.forEach((link) => link.mend()));
}

/** The witness is no subscriber, so no trim may pass it. */
const trim = ({ coordinator, witness }: Round) => coordinator.json('/api/v1/trim', { before: witness.log.length });

async function revoked(broker: Server, meanwhile: () => Promise<unknown>) {
  broker.revokeToken();
  try {
    await meanwhile();
    const notReady = async () => assert.match((await broker.send('/ready')).text, /"ready":false.*token/);
    await within(`${broker.name} hides that its token is revoked`, notReady, NOTICE_MS);
    for (const path of ['/api/v1/search?q=probe', '/api/v1/entities/urn:li:tag:probe'])
      assert.equal((await broker.send(path)).status, 503, `${broker.name} answers ${path} with a revoked token`);
    assert.notEqual(await broker.metric('cadastre_replica_lag'), 0, `${broker.name} claims to have no lag`);
  } finally {
    broker.renewToken();
  }
}

async function relayLeader({ sides }: Topology) {
  for (const side of sides) {
    if (await side.coordinator.metric('cadastre_kafka_relay_leading{outbox="kafka-changes"}')) return side;
  }
  throw new Error('no coordinator holds the lease');
}

async function searchWriter({ replicas, search }: Topology) {
  for (const [at, server] of replicas.entries()) {
    if (await server.metric('cadastre_search_writer')) return { server, link: search.links[at] };
  }
  throw new Error('no broker holds the lease');
}

/** Without OpenSearch, each server stays ready and takes writes, and its searches say what is wrong. */
async function withoutSearch({ topology, lasting }: Round) {
  for (const server of topology.replicas) {
    await server.call('/api/v1/proposals', [mcp('urn:li:tag:meanwhile', 'tagProperties', { name: randomUUID() })]);
    const { status, text } = await server.send('/api/v1/search?q=probe');
    assert.ok(status === 503 && text.includes('OpenSearch'), `${server.name} answers a search with ${status} ${text}`);
    assert.match((await server.json('/ready')).warnings?.search ?? '', /OpenSearch/, `${server.name} does not warn`);
  }
  await lasting();
}

/** Waits until the broker that is not `writer` has taken over, and finds a new write. */
async function takenOver({ topology }: Round, writer: Server) {
  const other = topology.replicas.find((server) => server !== writer);
  const name = `heir${randomBytes(8).toString('hex')}`;
  await other.call('/api/v1/proposals', [mcp('urn:li:tag:heir', 'tagProperties', { name })]);
  await within(`${other.name} does not take over the writing`, async () => {
    assert.equal((await other.json(`/api/v1/search?q=${name}&correct=false`)).total, 1);
  });
}

const SEARCH_FAULT = { only: 'opensearch', excuses: everyone, excusedWay: 'search' } as const;

export const KINDS: Record<string, Kind> = {
  'kill-coordinator': { every: 2, excuses: theSide, run: ({ coordinator, lasting }) => killed(coordinator, lasting) },
  'kill-broker': { every: 3, excuses: theBroker, run: ({ broker, lasting }) => killed(broker, lasting) },
  'pause-coordinator': { every: 1, excuses: theSide, run: ({ coordinator, lasting }) => paused(coordinator, lasting) },
  'pause-broker': { every: 1, run: ({ broker, lasting }) => paused(broker, lasting) },
  'cut-broker': { every: 1, excuses: theBroker, run: ({ links, lasting }) => cut(links, lasting) },
  'slow-broker': { every: 1, run: ({ links, lasting }) => slowed(links, 3000, lasting) },

  'cut-postgres': {
    every: 1,
    only: 'cluster',
    excuses: theSide,
    run: ({ toPostgres, lasting }) => cut([toPostgres], lasting),
  },
  'slow-postgres': { every: 1, only: 'cluster', run: ({ toPostgres, lasting }) => slowed([toPostgres], 3000, lasting) },
  'crash-postgres': {
    every: 2,
    only: 'cluster',
    excuses: everyone,
    run: ({ topology, lasting }) => topology.postgres.crash(lasting),
  },
  'read-only-postgres': {
    every: 2,
    only: 'cluster',
    async run({ topology: { postgres }, coordinator, lasting }) {
      const setReadOnly = async (value: string) => {
        await postgres.run(`ALTER SYSTEM SET default_transaction_read_only = ${value}`);
        await postgres.run('SELECT pg_reload_conf()');
      };
      const notReady = async () =>
        assert.match(JSON.parse((await coordinator.send('/ready')).text).checks.database, /read.only/);
      await setReadOnly('on');
      await lasting()
        .then(() => within(`${coordinator.name} hides that Postgres is read-only`, notReady, NOTICE_MS))
        .finally(() => setReadOnly('off'));
    },
  },

  'cut-kafka': { every: 1, only: 'cluster', run: ({ topology, lasting }) => cut([topology.kafka.link], lasting) },
  /** One batch takes longer than the lease, while another coordinator stands by for it. */
  'slow-kafka': {
    every: 8,
    only: 'cluster',
    async run({ topology, coordinator }) {
      // A record holds the previous value too.
      const bytes = (SLOW_KAFKA_BYTES_PER_SECOND * (PAST_THE_LEASE_MS / 1000)) / 2;
      const views = Array.from({ length: 12 }, () => {
        const viewLogic = randomBytes(bytes / 20).toString('hex');
        return mcp(datasetUrn('ballast'), 'viewProperties', { materialized: false, viewLanguage: 'SQL', viewLogic });
      });
      await untilReady(topology);
      await untilPublished(topology, 'Kafka has not caught up');
      await slowed([topology.kafka.link], SLOW_KAFKA_BYTES_PER_SECOND, async () => {
        await coordinator.call('/api/v1/proposals', views);
        await untilPublished(topology, 'the relay does not advance on a slow link', 60_000);
      });
    },
  },
  /** The coordinator that relays wakes up to find that the other has taken over. */
  'two-coordinators': {
    every: 6,
    only: 'cluster',
    excuses: everyone,
    async run({ topology }) {
      const { coordinator } = await within('nobody relays', () => relayLeader(topology));
      await paused(coordinator, () => sleep(PAST_THE_LEASE_MS));
    },
  },
  'two-on-one-folder': {
    every: 6,
    only: 'embedded',
    async run({ coordinator }) {
      const second = startServer(coordinator.command).then((started) => started.kill());
      await assert.rejects(second, /in use/, 'a second server was not refused the folder');
    },
  },

  'kill-opensearch': {
    ...SEARCH_FAULT,
    every: 2,
    run: (round) => round.topology.search.crash(() => withoutSearch(round)),
  },
  'cut-opensearch': {
    ...SEARCH_FAULT,
    every: 1,
    run: (round) => cut(round.topology.search.links, () => withoutSearch(round)),
  },
  /** The broker that writes comes back to find that the other has taken over. */
  'cut-search-writer': {
    ...SEARCH_FAULT,
    every: 1,
    async run(round) {
      const { server, link } = await within('nobody writes to OpenSearch', () => searchWriter(round.topology));
      await cut([link], () => takenOver(round, server));
    },
  },
  /** The lease goes too. */
  'lose-index': {
    ...SEARCH_FAULT,
    every: 1,
    async run({ topology: { search } }) {
      assert.equal((await fetch(`${search.url}/cadastre-*`, { method: 'DELETE' })).status, 200);
    },
  },

  trim: {
    every: 1,
    async run(round) {
      const goal = round.witness.log.findLast(({ kind }) => kind === 'aspect').sequence;
      await within('a trim is held back', async () => {
        const reply = await trim(round);
        assert.ok(reply.trimmedThrough >= goal, JSON.stringify(reply));
      });
    },
  },
  /** Kafka and a broker have yet to get what is to be trimmed. */
  'trim-while-cut': {
    every: 2,
    excuses: theBroker,
    run: (round) =>
      cut([...round.links, round.topology.kafka?.link].filter(Boolean), async () => {
        const { sides } = round.topology;
        let goal = 0;
        // By turns, so that no coordinator can hand them all to the relay from its memory.
        for (let version = 0; version < 6; version++) {
          const tag = mcp('urn:li:tag:superseded', 'tagProperties', { name: randomBytes(8).toString('hex') });
          goal = (await sides[version % sides.length].coordinator.json('/api/v1/proposals', [tag])).sequence;
        }
        await within('a follower does not get the log', () => assert.ok(round.witness.log.length >= goal));
        await trim(round);
      }),
  },
  purge: {
    every: 1,
    async run({ topology, coordinator, purged }) {
      const secret = `secret${randomBytes(8).toString('hex')}`;
      const urn = datasetUrn(`leak${purged.size}`);
      await coordinator.call('/api/v1/proposals', [mcp(urn, 'datasetProperties', { description: secret })]);
      const expectFound = async (total: number) => {
        await untilServing(topology);
        for (const server of topology.replicas) {
          const found = await server.json(`/api/v1/search?q=${secret}&correct=false`);
          assert.equal(found.total, total, `${server.name} finds a secret ${found.total} times, not ${total}`);
        }
      };
      await expectFound(1);
      purged.add(urn);
      await coordinator.call('/api/v1/purge', { urn });
      await expectFound(0);
    },
  },

  'revoke-token': { every: 1, excuses: theBroker, run: ({ broker, lasting }) => revoked(broker, lasting) },
  'revoke-and-restart': {
    every: 6,
    excuses: theBroker,
    run: ({ broker, lasting }) => revoked(broker, () => killed(broker, lasting)),
  },

  /** The brokers and Kafka keep what the database loses. */
  restore: {
    every: 8,
    excuses: everyone,
    async run(round) {
      const { topology, witness, workload, coordinator, lasting } = round;
      const coordinators = topology.sides.map((side) => side.coordinator);
      const backedUp = witness.log.length;
      await topology.backUp();
      await lasting();
      await settle(round);
      await Promise.all(coordinators.map((each) => each.stop()));
      await topology.restore().finally(() => Promise.all(coordinators.map((each) => each.start())));
      await witness.rewind(coordinator, backedUp);
      workload.rewind();
      workload.start();
    },
  },
};
