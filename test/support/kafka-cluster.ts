import { rmSync } from 'node:fs';
import { expect } from '@jest/globals';
import { freePorts } from '../../scripts/services/free-ports.js';
import { startKafka } from '../../scripts/services/kafka.js';
import { startPostgres } from '../../scripts/services/postgres.js';
import { cuttableLink } from './cuttable-link.js';
import { kafkaClient, untilReady, type Server } from './kafka.js';
import { eventually, scratchFolder, startServer } from './server.js';

export interface LoggedChange {
  readonly sequence: number;
  readonly kind: string;
  readonly urn: string;
  readonly aspectName: string;
  readonly value?: { description?: string };
}

/** Real Postgres and Kafka, two coordinators, and two brokers that each reach one of them over a link that can be cut. */
export async function startCluster() {
  const [postgres, kafka] = await Promise.all([startPostgres(), startKafka()]);
  const folder = scratchFolder();
  const commands = new Map<string, string[]>();

  async function start(port: number, args: string[]): Promise<Server> {
    const command = [...args, '--kafka', kafka.hosts, '--port', String(port), '--data', `${folder}/${port}`];
    const server = await startServer(command);
    commands.set(server.url, command);
    return server;
  }

  const ports = await freePorts('a', 'b', 'c', 'd');
  const coordinator = ['coordinator', '--database-url', postgres.url, '--kafka-partitions', '4'];
  const coordinators = await Promise.all([start(ports.a, coordinator), start(ports.b, coordinator)]);
  const links = await Promise.all([cuttableLink(coordinators[0].url), cuttableLink(coordinators[1].url)]);
  const brokers = await Promise.all([
    start(ports.c, ['broker', '--coordinator', links[0].url]),
    start(ports.d, ['broker', '--coordinator', links[1].url]),
  ]);
  await untilReady(...coordinators, ...brokers);

  return {
    postgres,
    kafka,
    client: kafkaClient(kafka.hosts),
    coordinators,
    brokers,

    /** Kills a server with SIGKILL, runs `whileDown`, and starts it again as it was. */
    async crash(server: Server, whileDown: () => Promise<unknown>): Promise<void> {
      await server.kill();
      try {
        await whileDown();
      } finally {
        Object.assign(server, await startServer(commands.get(server.url)));
      }
    },

    /** Runs `act` while neither broker can reach a coordinator. */
    async withBrokersCutOff(act: () => Promise<void>): Promise<void> {
      for (const link of links) link.cut();
      await act().finally(() => links.forEach((link) => link.mend()));
    },

    /** The whole log, from the database. */
    async changes(): Promise<LoggedChange[]> {
      const changes: LoggedChange[] = [];
      for (let after = 0, head = 1; after < head;) {
        const { body } = await eventually(async () => {
          const reply = await coordinators[0].get(`/api/v1/changes?after=${after}&limit=1000`);
          expect(reply.status).toBe(200);
          return reply;
        });
        changes.push(...body.changes);
        ({ through: after, head } = body);
      }
      return changes;
    },

    async stop(): Promise<void> {
      await Promise.all([...brokers, ...coordinators].map((server) => server.kill()));
      for (const link of links) link.close();
      await Promise.all([postgres.stop(), kafka.stop()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
