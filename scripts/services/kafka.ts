import { randomBytes } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type DaemonSpec, startDaemon } from './daemon.js';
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

/** A second listener, which asks for TLS and for SASL (PLAIN or SCRAM-SHA-512). */
export interface SecureListener {
  /** A PEM file holding the private key and its certificate. */
  readonly keystore: string;
  readonly username: string;
  readonly password: string;
}

export interface LocalKafka {
  /** `host:port`, as `--kafka` takes it. */
  readonly hosts: string;
  /** Listens only if a `SecureListener` was given. */
  readonly secureHosts: string;
  /** Shuts it down, runs `whileDown`, and starts it on the same ports and files. */
  restart(whileDown?: () => Promise<unknown>): Promise<void>;
  /** Stops it and deletes its files. */
  stop(): Promise<void>;
}

type Ports = Record<'plain' | 'secure' | 'controller', number>;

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
export async function startKafka(secure?: SecureListener): Promise<LocalKafka> {
  const [java, ...flags] = await installKafka();
  const folder = await mkdtemp(join(tmpdir(), 'cadastre-kafka-'));
  const ports = await freePorts('plain', 'secure', 'controller');
  const config = join(folder, 'server.properties');
  const properties = { ...singleNode(folder, ports), ...(secure && secureListener(secure, ports)) };
  const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(config, lines.join(''));

  const clusterId = `--cluster-id=${randomBytes(16).toString('base64url')}`;
  const scram = secure ? [`--add-scram=SCRAM-SHA-512=[name=${secure.username},password=${secure.password}]`] : [];
  await runToEnd(java, [...flags, 'kafka.tools.StorageTool', 'format', clusterId, '--config', config, ...scram]);

  const spec: DaemonSpec = {
    name: 'Kafka',
    command: [java, ...flags, 'kafka.Kafka', config],
    ready: /Kafka Server started/,
    stopSignal: 'SIGKILL',
  };
  let daemon = await startDaemon(spec);
  return {
    hosts: `127.0.0.1:${ports.plain}`,
    secureHosts: `localhost:${ports.secure}`,
    async restart(whileDown) {
      await daemon.stop('SIGTERM');
      try {
        await whileDown?.();
      } finally {
        daemon = await startDaemon(spec);
      }
    },
    async stop() {
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

function singleNode(folder: string, ports: Ports): Record<string, string | number> {
  return {
    'node.id': 1,
    'process.roles': 'broker,controller',
    'controller.quorum.voters': `1@127.0.0.1:${ports.controller}`,
    'controller.listener.names': 'CONTROLLER',
    'inter.broker.listener.name': 'PLAINTEXT',
    listeners: plainListeners(ports),
    'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURE:SASL_SSL',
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

function plainListeners(ports: Ports): string {
  return `PLAINTEXT://127.0.0.1:${ports.plain},CONTROLLER://127.0.0.1:${ports.controller}`;
}

function secureListener({ keystore, username, password }: SecureListener, ports: Ports): Record<string, string> {
  const security = 'org.apache.kafka.common.security';
  return {
    listeners: `${plainListeners(ports)},SECURE://localhost:${ports.secure}`,
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': keystore,
    'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-512',
    'listener.name.secure.plain.sasl.jaas.config': `${security}.plain.PlainLoginModule required user_${username}="${password}";`,
    'listener.name.secure.scram-sha-512.sasl.jaas.config': `${security}.scram.ScramLoginModule required;`,
  };
}
