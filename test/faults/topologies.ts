import { rmSync } from 'node:fs';
import { freePorts } from '../../scripts/services/free-ports.js';
import { startKafka } from '../../scripts/services/kafka.js';
import { startPostgres } from '../../scripts/services/postgres.js';
import { cuttableLink } from '../support/cuttable-link.js';
import { kafkaClient } from '../support/kafka-client.js';
import { scratchFolder, startServer } from '../support/server.js';

/** Breaks something, waits for `lasting`, and mends it. */
export type Fault = (lasting: () => Promise<void>) => Promise<void>;

async function startRestartable(args: string[]) {
  const [{ port }, data] = [await freePorts('port'), scratchFolder()];
  const command = [...args, '--port', String(port), '--data', data];
  const start = async () => {
    const started = await startServer(command);
    // Only SIGKILL leaves no exit code, and only this file sends it.
    void started.exited.then((code) => {
      if (code === null) return;
      console.log(`VIOLATION: a ${args[0]} ended by itself:\n${started.output.stderr.slice(-3000)}`);
      process.exitCode = 1;
    });
    return started;
  };
  let server = await start();
  const kill: Fault = async (lasting) => {
    await server.kill();
    await lasting();
    server = await start();
  };
  const pause: Fault = async (lasting) => {
    process.kill(server.pid, 'SIGSTOP');
    await lasting().finally(() => process.kill(server.pid, 'SIGCONT'));
  };
  const stop = () => server.kill().then(() => rmSync(data, { recursive: true, force: true }));
  return { url: server.url, faults: { kill, pause }, stop };
}

function cutting(link: Awaited<ReturnType<typeof cuttableLink>>): Fault {
  return async (lasting) => {
    link.cut();
    await lasting().finally(link.mend);
  };
}

function faultsOf(servers: Record<string, { faults: Record<string, Fault> }>): Record<string, Fault> {
  return Object.fromEntries(
    Object.entries(servers).flatMap(([name, { faults }]) =>
      Object.entries(faults).map(([kind, fault]) => [`${kind} ${name}`, fault]),
    ),
  );
}

async function embedded() {
  const serve = await startRestartable(['serve']);
  return {
    coordinatorUrls: [serve.url],
    brokerUrls: [serve.url],
    kafka: undefined,
    faults: faultsOf({ serve }),
    stop: serve.stop,
  };
}

/** Two coordinators and two brokers. Each coordinator has its own link to Postgres, and all reach Kafka over one link. */
async function cluster() {
  let cadastresListener = '';
  const toKafka = await cuttableLink(() => cadastresListener);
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
  cadastresListener = `http://127.0.0.1:${kafka.ports.extra}`;

  async function startSide() {
    const toPostgres = await cuttableLink(postgres.url);
    const databaseUrl = postgres.url.replace(/:\d+\//, `:${new URL(toPostgres.url).port}/`);
    const coordinator = await startRestartable(['coordinator', '--database-url', databaseUrl, '--kafka', viaLink]);
    const broker = await startRestartable(['broker', '--coordinator', coordinator.url, '--kafka', viaLink]);
    return { toPostgres, coordinator, broker };
  }
  const [a, b] = await Promise.all([startSide(), startSide()]);
  const servers = {
    'coordinator a': a.coordinator,
    'coordinator b': b.coordinator,
    'broker a': a.broker,
    'broker b': b.broker,
  };

  return {
    coordinatorUrls: [a.coordinator.url, b.coordinator.url],
    brokerUrls: [a.broker.url, b.broker.url],
    kafka: kafkaClient(kafka.hosts),
    faults: {
      ...faultsOf(servers),
      'cut coordinator a from Postgres': cutting(a.toPostgres),
      'cut coordinator b from Postgres': cutting(b.toPostgres),
      'cut all from Kafka': cutting(toKafka),
      'crash Postgres': ((lasting) => postgres.restart(lasting)) satisfies Fault,
    },
    async stop() {
      await Promise.all(Object.values(servers).map((server) => server.stop()));
      for (const link of [toKafka, a.toPostgres, b.toPostgres]) link.close();
      await Promise.all([postgres.stop(), kafka.stop()]);
    },
  };
}

export const TOPOLOGIES = { cluster, embedded };
