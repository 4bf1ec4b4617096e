import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { startDaemon } from '../scripts/services/daemon.js';
import { createDatabase } from '../test/support/postgres.js';

export interface Running {
  readonly url: string;
  /** Parses the reply, and throws unless it is a 200. */
  call<Reply>(path: string, body?: string | Buffer): Promise<Reply>;
  memoryMb(): { now: number; peak: number };
  /** Of all its threads. NaN unless on Linux. */
  cpuSeconds(): number;
  stop(): Promise<void>;
}

/** The servers, databases and folders of one measurement, which end with it. */
export class Rig {
  private readonly cleanUps: (() => unknown)[] = [];

  static async with<T>(measure: (rig: Rig) => Promise<T>): Promise<T> {
    const rig = new Rig();
    try {
      return await measure(rig);
    } finally {
      for (const cleanUp of rig.cleanUps.reverse()) await cleanUp();
    }
  }

  atEnd(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  folder(): string {
    const folder = mkdtempSync(join(tmpdir(), 'cadastre-bench-'));
    this.atEnd(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  async database(): Promise<string> {
    const database = await createDatabase();
    this.atEnd(() => database.drop());
    return database.url;
  }

  cadastre(...args: string[]): Promise<Running> {
    return this.cadastreIn('.', ...args);
  }

  /** That of another checkout, which has been built. */
  cadastreIn(checkout: string, ...args: string[]): Promise<Running> {
    const data = args.includes('--data') ? [] : ['--data', this.folder()];
    return this.node(join(checkout, 'dist/apps/cli/src/main.js'), ...args, ...data, '--port', '0');
  }

  async node(...args: string[]): Promise<Running> {
    const daemon = await startDaemon({
      name: args.join(' '),
      command: [process.execPath, ...args],
      ready: /listening on (\S+)\n/,
      stopSignal: 'SIGTERM',
    });
    const url = String(daemon.announcement[1]);
    const pool = new Pool(url);
    this.atEnd(() => pool.destroy().then(() => daemon.stop()));
    return {
      url,
      async call<Reply>(path: string, body?: string | Buffer) {
        const reply = await pool.request({
          path,
          method: body ? 'POST' : 'GET',
          body,
          headers: { 'content-type': 'application/json' },
        });
        const text = await reply.body.text();
        if (reply.statusCode !== 200) throw new Error(`${path} answered ${reply.statusCode}: ${text.slice(0, 500)}`);
        return JSON.parse(text || 'null') as Reply;
      },
      memoryMb: () => memoryOf(daemon.pid),
      cpuSeconds: () => cpuSecondsOf(daemon.pid),
      stop: () => daemon.stop(),
    };
  }
}

/** Sends every body, keeping that many requests in flight. */
export async function sendAll(
  server: Running,
  path: string,
  bodies: readonly Buffer[],
  connections: number,
): Promise<void> {
  const remaining = bodies.values();
  const sender = async (): Promise<void> => {
    for (const body of remaining) await server.call(path, body);
  };
  await Promise.all(Array.from({ length: connections }, sender));
}

export async function until(what: string, holds: () => Promise<boolean>, timeoutMs = 1_200_000): Promise<void> {
  for (const deadline = Date.now() + timeoutMs; !(await holds()); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
  }
}

/** One series of `/metrics`, or 0. It pauses first, because rendering them is work for the process that is being measured. */
export async function metricOf(server: Running, series: string): Promise<number> {
  await sleep(100);
  const lines = (await (await fetch(`${server.url}/metrics`)).text()).split('\n');
  return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length) ?? 0);
}

function memoryOf(pid: number): { now: number; peak: number } {
  if (process.platform !== 'linux') {
    return { now: Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024, peak: NaN };
  }
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field: string): number => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
  return { now: megabytes('VmRSS'), peak: megabytes('VmHWM') };
}

/** Of a process and of all that it has started, living or not. */
export function cpuSecondsOf(pid: number): number {
  if (process.platform !== 'linux') return NaN;
  const ticks = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 15) ?? [];
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  try {
    return [...ticks.map((each) => Number(each) / 100), ...children.map(Number).map(cpuSecondsOf)].reduce(
      (a, b) => a + b,
    );
  } catch {
    // A child has just ended, and its time has passed to this process.
    return cpuSecondsOf(pid);
  }
}
