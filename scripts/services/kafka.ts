import { randomBytes } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type DaemonSpec, type RestartableDaemon, startRestartable } from './daemon.js';
import { freePorts } from './free-ports.js';
import { cachedInstall, findProgram, runToEnd } from './prerequisite.js';

const POM = fileURLToPath(new URL('kafka.pom.xml', import.meta.url));

/** A quick start and a small heap matter more here than peak throughput. */
const JAVA_FLAGS = [
  '-Xmx512m',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
  '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info',
];

/** `extra` is free for a second listener. */
export type KafkaPorts = Record<'plain' | 'extra' | 'controller', number>;

export interface KafkaOptions {
  /** Server properties that replace or add to those of a plain single node. */
  readonly properties?: (ports: KafkaPorts) => Record<string, string>;
  /** More flags for the server's JVM. */
  readonly javaFlags?: readonly string[];
  /** More arguments for `kafka-storage format`. */
  readonly formatArgs?: readonly string[];
}

/** A restart shuts it down in good order. `stop` deletes its files. */
export interface LocalKafka extends RestartableDaemon {
  /** `host:port`, as `--kafka` takes it. */
  readonly hosts: string;
  readonly ports: KafkaPorts;
}

/** Fetches Kafka's jars on first use, and gives the command that runs a class from them. */
export async function installKafka(): Promise<[java: string, ...flags: string[]]> {
  const javaHome = process.env.JAVA_HOME;
  const java = findProgram('java', 'Java 17 or later', javaHome ? [join(javaHome, 'bin')] : []);
  const jars = await cachedInstall('kafka', POM, (folder) =>
    runToEnd(findProgram('mvn', 'Maven, which fetches Kafka'), [
      ...['--batch-mode', '--quiet', '--file', POM],
      'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies',
      ...['-DincludeScope=runtime', `-DoutputDirectory=${folder}`],
    ]),
  );
  return [java, ...JAVA_FLAGS, '-cp', join(jars, '*')];
}

/** Starts Apache Kafka, as one KRaft node, on free loopback ports with its files in a temporary folder. */
export async function startKafka(options: KafkaOptions = {}): Promise<LocalKafka> {
  const [java, ...flags] = await installKafka();
  const folder = await mkdtemp(join(tmpdir(), 'cadastre-kafka-'));
  const ports = await freePorts('plain', 'extra', 'controller');
  const config = join(folder, 'server.properties');
  const properties = { ...singleNode(folder, ports), ...options.properties?.(ports) };
  const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(config, lines.join(''));

  const clusterId = `--cluster-id=${randomBytes(16).toString('base64url')}`;
  await runToEnd(java, [
    ...flags,
    'kafka.tools.StorageTool',
    'format',
    clusterId,
    '--config',
    config,
    ...(options.formatArgs ?? []),
  ]);

  const spec: DaemonSpec = {
    name: 'Kafka',
    command: [java, ...flags, ...(options.javaFlags ?? []), 'kafka.Kafka', config],
    ready: /Kafka Server started/,
    stopSignal: 'SIGKILL',
  };
  const daemon = await startRestartable(spec, 'SIGTERM');
  return {
    ...daemon,
    hosts: `127.0.0.1:${ports.plain}`,
    ports,
    async stop() {
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

function singleNode(folder: string, ports: KafkaPorts): Record<string, string | number> {
  return {
    'node.id': 1,
    'process.roles': 'broker,controller',
    'controller.quorum.voters': `1@127.0.0.1:${ports.controller}`,
    'controller.listener.names': 'CONTROLLER',
    'inter.broker.listener.name': 'PLAINTEXT',
    listeners: `PLAINTEXT://127.0.0.1:${ports.plain},CONTROLLER://127.0.0.1:${ports.controller}`,
    'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT',
    'log.dirs': join(folder, 'logs'),
    'log.cleaner.dedupe.buffer.size': 4 * 1024 * 1024,
    'group.initial.rebalance.delay.ms': 0,
    'offsets.topic.num.partitions': 1,
    'offsets.topic.replication.factor': 1,
    'transaction.state.log.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
  };
}
