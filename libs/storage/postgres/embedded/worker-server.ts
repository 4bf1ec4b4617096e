import type { Duplex } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { diskFull, NO_SPACE } from './disk-space.js';
import type { Reply, Request } from './messages.js';
import { SessionSocket } from './session-socket.js';

/**
 * PGlite in a worker thread, since it blocks the thread that it runs on. Like a server, it drops its connection when it
 * crashes and recovers from its write-ahead log for the next one.
 */
export class WorkerServer {
  private worker: Promise<Worker> | undefined;
  private socket: SessionSocket | undefined;
  private sessions = 0;
  private inMaintenance = false;
  private stopped: Promise<void> | undefined;

  private constructor(private readonly folder: string) {}

  static async start(folder: string): Promise<WorkerServer> {
    // Left alone, V8 checks all of Postgres and optimises much that only a start runs, which takes seconds of CPU and 60 MB.
    setFlagsFromString('--wasm-lazy-validation --wasm-tiering-budget=100000000');
    const server = new WorkerServer(folder);
    await server.running();
    return server;
  }

  /** PGlite has one session: a new connection ends the one before it, and rolls back what that left open. */
  connect(): Duplex {
    this.socket?.destroy();
    this.socket = new SessionSocket(++this.sessions, this.running());
    return this.socket;
  }

  /** PGlite cannot cancel a statement, so this crashes it. Maintenance that a statement only waits for is left to finish. */
  async interrupt(): Promise<void> {
    const worker = await this.worker?.catch(() => undefined);
    if (!this.inMaintenance) await worker?.terminate();
  }

  stop(): Promise<void> {
    this.stopped ??= this.shutDown();
    return this.stopped;
  }

  private async shutDown(): Promise<void> {
    const worker = await this.worker?.catch(() => undefined);
    if (!worker) return;
    worker.postMessage({ kind: 'stop' } satisfies Request);
    await new Promise((resolve) => worker.once('exit', resolve));
  }

  private running(): Promise<Worker> {
    if (this.stopped) return Promise.reject(new Error('The embedded database is closed'));
    this.worker ??= this.spawn();
    return this.worker;
  }

  private spawn(): Promise<Worker> {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData: this.folder });
    let reason = 'it was shut down';
    return new Promise((resolve, reject) => {
      worker.on('message', (reply: Reply) => {
        if (reply.kind === 'started') resolve(worker);
        else if (reply.kind === 'crashed') reason = reply.reason;
        else if (reply.kind === 'maintenance') this.inMaintenance = reply.running;
        else if (reply.session === this.socket?.session) this.socket.push(reply.bytes);
      });
      worker.on('error', (error: Error) => (reason = error.message));
      worker.on('exit', () => {
        const error = reason.includes(NO_SPACE)
          ? diskFull(this.folder)
          : Object.assign(new Error(`The embedded database stopped: ${reason}`), { code: 'ECONNRESET' });
        this.worker = undefined;
        this.inMaintenance = false;
        this.socket?.destroy(error);
        reject(error);
      });
    });
  }
}
