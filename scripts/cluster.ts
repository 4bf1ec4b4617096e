// `npm run cluster`: Postgres and Kafka, with a coordinator and two brokers on top.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDaemon } from './services/daemon.js';
import { printVariables, runInForeground, startServices } from './services/foreground.js';

const READY_TIMEOUT_MS = 120_000;

async function startCadastre(args: readonly string[], variables: Record<string, string>) {
  const data = await mkdtemp(join(tmpdir(), 'cadastre-cluster-'));
  const daemon = await startDaemon({
    name: `cadastre ${args[0]}`,
    command: [process.execPath, 'dist/apps/cli/src/main.js', ...args, '--port', '0', '--data', data],
    options: { env: { ...process.env, ...variables } },
    ready: /listening on (\S+)\n/,
    stopSignal: 'SIGTERM',
  });
  return {
    url: String(daemon.announcement[1]),
    exited: () => daemon.exited,
    stop: () => daemon.stop().then(() => rm(data, { recursive: true, force: true })),
  };
}

async function untilReady(url: string): Promise<void> {
  for (const deadline = Date.now() + READY_TIMEOUT_MS; ; await sleep(200)) {
    const reply = await fetch(`${url}/ready`);
    const report = await reply.text();
    if (reply.ok) return;
    if (Date.now() > deadline) throw new Error(`${url} did not become ready: ${report}`);
  }
}

await runInForeground(async (keep) => {
  const services = await startServices(keep);
  const coordinator = await keep(startCadastre(['coordinator'], services));
  await untilReady(coordinator.url);
  const startBroker = () => keep(startCadastre(['broker', '--coordinator', coordinator.url], services));
  const [first, second] = await Promise.all([startBroker(), startBroker()]);
  await Promise.all([untilReady(first.url), untilReady(second.url)]);
  printVariables({ ...services, CADASTRE_COORDINATOR: coordinator.url, BROKER_1: first.url, BROKER_2: second.url });
  printVariables({ CADASTRE_SERVER: first.url });
});
