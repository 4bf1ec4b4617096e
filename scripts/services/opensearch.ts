import { chown, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installFromConda } from './conda.js';
import { type RestartableDaemon, startRestartable } from './daemon.js';
import { freePorts } from './free-ports.js';
import { unprivilegedOwner } from './postgres.js';
import { runToEnd } from './prerequisite.js';

const HOME = 'libexec/opensearch';

/** A quick start and little CPU matter more here than peak throughput. */
const QUICK_START_FLAGS = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

/** In place of the build's own settings, which write files beside the program. */
const LOG_TO_CONSOLE = [
  'appender.console.type = Console',
  'appender.console.name = console',
  'appender.console.layout.type = PatternLayout',
  'appender.console.layout.pattern = [%d{ISO8601}][%p][%c{1.}] %m%n',
  'rootLogger.level = warn',
  'rootLogger.appenderRef.console.ref = console',
  'logger.node.name = org.opensearch.node.Node',
  'logger.node.level = info',
];

export interface OpenSearchOptions {
  readonly heapMb?: number;
  /** Takes more CPU to start, and then runs at full speed, as a benchmark needs. */
  readonly optimized?: boolean;
}

/** A restart kills it. `stop` deletes its files. */
export interface LocalOpenSearch extends RestartableDaemon {
  /** As `--search-url` takes it. */
  readonly url: string;
  /** Its data directory. */
  readonly folder: string;
}

/** Fetches conda-forge's build, which brings its own Java, on first use. */
export function installOpenSearch(): Promise<string> {
  return installFromConda(new URL('opensearch.conda.txt', import.meta.url), (folder) =>
    mkdir(join(folder, HOME, 'plugins')),
  );
}

/** Starts one OpenSearch node on free loopback ports, with its files in a temporary folder. */
export async function startOpenSearch({ heapMb = 512, optimized }: OpenSearchOptions = {}): Promise<LocalOpenSearch> {
  const cached = await installOpenSearch();
  const folder = await mkdtemp(join(tmpdir(), 'cadastre-opensearch-'));
  const owner = await unprivilegedOwner();
  // It refuses to run as root, and another user may not be let into root's folders.
  const installed = owner ? join(folder, 'programs') : cached;
  if (owner) {
    await chown(folder, owner.uid, owner.gid);
    await runToEnd('cp', ['-Rl', cached, installed]).catch(() => runToEnd('cp', ['-R', `${cached}/.`, installed]));
  }
  const ports = await freePorts('http', 'transport');
  const files = {
    'log4j2.properties': LOG_TO_CONSOLE,
    'jvm.options': [
      ...[`-Xms${heapMb}m`, `-Xmx${heapMb}m`, `-Djava.io.tmpdir=${folder}`, '-javaagent:agent/opensearch-agent.jar'],
      ...(optimized ? ['-XX:+UseG1GC', '--add-modules=jdk.incubator.vector'] : QUICK_START_FLAGS),
    ],
    'opensearch.yml': [
      'discovery.type: single-node',
      'network.host: 127.0.0.1',
      `http.port: ${ports.http}`,
      `transport.port: ${ports.transport}`,
      `path.data: ${join(folder, 'data')}`,
      `path.logs: ${join(folder, 'logs')}`,
      // A developer's disk is often fuller than a server's should be.
      'cluster.routing.allocation.disk.threshold_enabled: false',
    ],
  };
  // A folder of its own, since OpenSearch merges every log4j2.properties below it, and the copy of the programs holds one.
  const config = join(folder, 'config');
  await mkdir(config);
  if (owner) await chown(config, owner.uid, owner.gid);
  for (const [name, lines] of Object.entries(files)) await writeFile(join(config, name), `${lines.join('\n')}\n`);

  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_JAVA_HOME: join(installed, 'lib/jvm'),
    OPENSEARCH_PATH_CONF: config,
    OPENSEARCH_TMPDIR: folder,
  };
  const daemon = await startRestartable({
    name: 'OpenSearch',
    command: [join(installed, HOME, 'bin/opensearch')],
    options: { ...owner, cwd: folder, env },
    ready: /Node\] started/,
    stopSignal: 'SIGKILL',
  });
  return {
    ...daemon,
    url: `http://127.0.0.1:${ports.http}`,
    folder: join(folder, 'data'),
    async stop() {
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
