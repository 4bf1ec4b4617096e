import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import { readTextFile } from '#base/text-file';
import { PACKAGE_ROOT, readSettings, withSettings, type Role, type Settings } from '#server/settings';

/** Each imports its apps only when it runs, so that client commands start without loading Nest. */
const SERVERS: readonly [Role, description: string, run: (settings: Settings) => Promise<unknown>][] = [
  ['serve', 'run a coordinator and a broker in one process, on one port', serve],
  ['coordinator', 'run the coordinator alone: proposals in, change log out', runCoordinator],
  ['broker', 'run a broker alone: it follows a coordinator and answers search, lineage and reads', runBroker],
];

export function registerServerCommands(program: Command): void {
  for (const [role, description, run] of SERVERS) {
    const command = withSettings(program.command(role).description(description), role);
    command.action(async () => void (await run(readSettings(role, command.opts()))));
  }
}

async function serve(given: Settings): Promise<void> {
  const [{ Readiness, runServer }, { coordinator }, { withBroker }] = await Promise.all([
    import('#server/http'),
    import('#coordinator'),
    import('#broker'),
  ]);
  const settings = given.demo ? { ...given, data: join(given.data, 'demo') } : given;
  const { ports, protocols } = withBroker(coordinator);
  let demoProblem: string | undefined = 'it is being loaded';
  // A provider, so that the check is there before the port opens.
  const demoCheck = {
    provide: 'demo',
    inject: [Readiness],
    useFactory: (readiness: InstanceType<typeof Readiness>) => readiness.add('demo', () => demoProblem),
  };
  const demoParts = settings.demo ? [{ everywhere: { providers: [demoCheck] } }] : [];
  const { url } = await runServer(settings, { ports, protocols: [...protocols, ...demoParts] }, async (server) => {
    await loadDemoOnce(settings, server.url);
    demoProblem = undefined;
  });
  console.log(`Open ${url} in a browser, or give it to DataHub's client as its server.`);
}

async function runCoordinator(settings: Settings): Promise<void> {
  const [{ runServer }, { coordinator }] = await Promise.all([import('#server/http'), import('#coordinator')]);
  await runServer(settings, coordinator);
}

async function runBroker(settings: Settings): Promise<void> {
  const [{ runServer }, { loneBroker }] = await Promise.all([import('#server/http'), import('#broker')]);
  await runServer(settings, loneBroker);
}

/** Loading it again would replay its first run over the second, and over whatever the visitor has edited. */
async function loadDemoOnce({ demo, data, token, tlsCert }: Settings, url: string): Promise<void> {
  const marker = join(data, 'loaded');
  if (!demo || existsSync(marker)) return;
  const { loadDemo } = await import('../ingest/load-demo.js');
  const certificate = tlsCert && readTextFile(tlsCert);
  await loadDemo({ server: url, token, certificate }, join(PACKAGE_ROOT, 'examples/demo'));
  await writeFile(marker, '');
}
