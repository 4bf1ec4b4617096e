import { cp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { startKafka } from '../../scripts/services/kafka.js';
import { startOpenSearch } from '../../scripts/services/opensearch.js';
import { startPostgres } from '../../scripts/services/postgres.js';
import { findProgram, runToEnd } from '../../scripts/services/prerequisite.js';
import { cuttableLink } from '../support/cuttable-link.js';
import { kafkaClient } from '../support/kafka-client.js';
import { type Server, serverGroup } from './servers.js';

export type Link = Awaited<ReturnType<typeof cuttableLink>>;

/** A coordinator and the lone broker that follows it. */
export interface Side {
  readonly coordinator: Server;
  readonly broker: Server;
  /** Between the two. */
  readonly links: Link[];
  readonly toPostgres?: Link;
}

export interface Topology {
  readonly group: ReturnType<typeof serverGroup>;
  readonly sides: Side[];
  /** The servers that have a replica. */
  readonly replicas: Server[];
  readonly postgres?: { crash(whileDown: () => Promise<unknown>): Promise<void>; run(sql: string): Promise<unknown> };
  readonly kafka?: ReturnType<typeof kafkaClient> & { link: Link };
  readonly search?: {
    readonly url: string;
    /** From each replica, in the same order. */
    readonly links: Link[];
    crash(whileDown: () => Promise<unknown>): Promise<void>;
  };
  backUp(): Promise<void>;
  /** Puts the backup back, while the coordinators are stopped. */
  restore(): Promise<void>;
  stop(): Promise<void>;
}

const WEBHOOKS = ['--webhook-allow', '127.0.0.1', '--webhook-timeout', '1s'];

/** `serve`, and a lone broker to which it pushes. */
async function embedded(serveArgs: string[] = [], brokerArgs: string[] = []): Promise<Topology> {
  const group = serverGroup();
  const toBroker = await cuttableLink(() => broker.url);
  const serve = await group.add('serve', 'serve', ['--push-to', toBroker.url, ...WEBHOOKS, ...serveArgs]);
  const toServe = await cuttableLink(serve.url);
  const following = ['--coordinator', toServe.url, '--follow', 'push'];
  const broker = await group.add('lone-broker', 'broker', [...following, ...brokerArgs]);
  const backup = join(group.folder, 'backup');
  return {
    group,
    sides: [{ coordinator: serve, broker, links: [toServe, toBroker] }],
    replicas: [serve, broker],
    async backUp() {
      await serve.stop();
      await cp(serve.data, backup, { recursive: true });
      await serve.start();
    },
    async restore() {
      await rm(serve.data, { recursive: true });
      await rename(backup, serve.data);
    },
    async stop() {
      await group.stop();
      for (const link of [toServe, toBroker]) link.close();
    },
  };
}

/**
 * Two coordinators, each with its own link to Postgres. One's broker follows Kafka, and the other's polls. All reach
 * Kafka over one link.
 */
async function cluster(): Promise<Topology> {
  const [psql, pgDump] = ['psql', 'pg_dump'].map((name) => findProgram(name, "PostgreSQL's client programs"));
  const toKafka = await cuttableLink(() => `http://127.0.0.1:${kafka.ports.extra}`);
  const viaLink = new URL(toKafka.url).host;
  const [postgres, kafka] = await Promise.all([
    startPostgres(),
    startKafka({
      properties: ({ plain, extra, controller }) => ({
        listeners: `PLAINTEXT://127.0.0.1:${plain},LINKED://127.0.0.1:${extra},CONTROLLER://127.0.0.1:${controller}`,
        'advertised.listeners': `PLAINTEXT://127.0.0.1:${plain},LINKED://${viaLink}`,
        'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,LINKED:PLAINTEXT,CONTROLLER:PLAINTEXT',
      }),
    }),
  ]);
  const group = serverGroup();

  async function addSide(name: string, following: string[]) {
    const toPostgres = await cuttableLink(postgres.url);
    const databaseUrl = postgres.url.replace(/:\d+\//, `:${new URL(toPostgres.url).port}/`);
    const stores = ['--database-url', databaseUrl, '--kafka', viaLink];
    const toBroker = await cuttableLink(() => broker.url);
    const asking = [...WEBHOOKS, '--broker', toBroker.url];
    const coordinator = await group.add(`coordinator-${name}`, 'coordinator', [...stores, ...asking]);
    const link = await cuttableLink(coordinator.url);
    const broker = await group.add(`broker-${name}`, 'broker', ['--coordinator', link.url, ...following]);
    return { coordinator, broker, links: [link, toBroker], toPostgres };
  }
  const sides = [await addSide('a', ['--kafka', viaLink]), await addSide('b', [])];
  const backup = join(group.folder, 'backup.sql');
  const runPsql = (...args: string[]) => runToEnd(psql, ['--quiet', '--set=ON_ERROR_STOP=1', ...args, postgres.url]);

  return {
    group,
    sides,
    replicas: sides.map(({ broker }) => broker),
    postgres: { crash: postgres.restart, run: (sql) => runPsql('--command', sql) },
    kafka: { ...kafkaClient(kafka.hosts), link: toKafka },
    backUp: async () => void (await runToEnd(pgDump, ['--clean', '--file', backup, postgres.url])),
    restore: async () => void (await runPsql('--single-transaction', '--file', backup)),
    async stop() {
      await group.stop();
      for (const link of [toKafka, ...sides.flatMap((side) => [side.toPostgres, ...side.links])]) link.close();
      await Promise.all([postgres.stop(), kafka.stop()]);
    },
  };
}

/** As `embedded`, and both servers search in one OpenSearch, each over a link of its own. Either may be the one that writes. */
async function opensearch(): Promise<Topology> {
  const node = await startOpenSearch();
  const links = [await cuttableLink(node.url), await cuttableLink(node.url)];
  const servers = await embedded(...links.map(({ url }) => ['--search-url', url]));
  return {
    ...servers,
    search: { url: node.url, links, crash: node.restart },
    async stop() {
      await servers.stop();
      for (const link of links) link.close();
      await node.stop();
    },
  };
}

export const TOPOLOGIES = { cluster, embedded, opensearch };

export const serversOf = ({ sides }: Topology) => sides.flatMap(({ coordinator, broker }) => [coordinator, broker]);
