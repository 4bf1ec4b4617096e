import { spawn, type SpawnOptions } from 'node:child_process';

const START_TIMEOUT_MS = 180_000;
const MAX_OUTPUT_LENGTH = 16_000;

/** Becomes the command, leaving a watcher that stops it when its input closes: so even kill -9 of us leaves no orphan. */
const WATCHDOG_SCRIPT =
  'signal=$1; shift; exec 3<&0; (read _ <&3; kill -s "$signal" $$) >/dev/null 2>&1 & exec "$@" </dev/null';

export interface DaemonSpec {
  readonly name: string;
  readonly command: readonly string[];
  readonly options?: Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'>;
  /** What it prints once it is serving. */
  readonly ready: RegExp;
  readonly stopSignal: NodeJS.Signals;
}

export interface Daemon {
  readonly pid: number;
  /** The match of `ready` in its output. */
  readonly announcement: RegExpExecArray;
  /** Resolves, with its last output, when it has exited for any reason. */
  readonly exited: Promise<string>;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Starts a server in a process group of its own, so that Ctrl-C reaches only us and we choose the order of stopping. */
export function startDaemon({ name, command, options, ready, stopSignal }: DaemonSpec): Promise<Daemon> {
  const args = ['-c', WATCHDOG_SCRIPT, name, stopSignal.replace('SIG', ''), ...command];
  const child = spawn('/bin/sh', args, { ...options, detached: true, stdio: 'pipe' });
  let output = '';
  const exited = new Promise<string>((resolve) => child.on('close', () => resolve(output)));

  async function stop(signal = stopSignal): Promise<void> {
    child.kill(signal);
    await exited;
  }

  return new Promise((resolve, reject) => {
    const timeout = setTimeout(() => child.kill('SIGKILL'), START_TIMEOUT_MS);
    function read(text: string): void {
      const announcement = ready.exec(output + text);
      output = (output + text).slice(-MAX_OUTPUT_LENGTH);
      if (!announcement) return;
      clearTimeout(timeout);
      resolve({ pid: Number(child.pid), announcement, exited, stop });
    }
    child.stdout.setEncoding('utf8').on('data', read);
    child.stderr.setEncoding('utf8').on('data', read);
    child.on('error', reject);
    void exited.then(() => {
      clearTimeout(timeout);
      reject(new Error(`${name} did not start:\n${output}`));
    });
  });
}

export interface RestartableDaemon {
  /** Resolves, with its last output, when the process that is running now exits. */
  readonly exited: () => Promise<string>;
  /** Stops it, runs `whileDown`, and starts it on the same ports and files. */
  readonly restart: (whileDown?: () => Promise<unknown>) => Promise<void>;
  readonly stop: () => Promise<void>;
}

export async function startRestartable(spec: DaemonSpec, restartSignal = spec.stopSignal): Promise<RestartableDaemon> {
  let daemon = await startDaemon(spec);
  return {
    exited: () => daemon.exited,
    async restart(whileDown) {
      await daemon.stop(restartSignal);
      try {
        await whileDown?.();
      } finally {
        daemon = await startDaemon(spec);
      }
    },
    stop: () => daemon.stop(),
  };
}
