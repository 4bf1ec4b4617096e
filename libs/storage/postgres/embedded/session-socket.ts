import { Duplex } from 'node:stream';
import type { Worker } from 'node:worker_threads';
import { joinBytes, type Request } from './messages.js';

const TERMINATE = 'X'.charCodeAt(0);

/**
 * What `pg` takes for a TCP socket. Carrying the wire protocol keeps types and errors exactly as a server gives them,
 * and a query costs one trip to the worker because `pg` corks its messages.
 */
export class SessionSocket extends Duplex {
  private greeted = false;

  constructor(
    readonly session: number,
    private readonly worker: Promise<Worker>,
  ) {
    super({ allowHalfOpen: false });
  }

  connect(): void {
    this.worker.then(
      () => this.emit('connect'),
      (error: Error) => this.destroy(error),
    );
  }

  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    const bytes = joinBytes(chunks.map(({ chunk }) => chunk));
    if (bytes[0] === TERMINATE) return done();
    const { session } = this;
    const request: Request = this.greeted ? { kind: 'send', session, bytes } : { kind: 'open', session };
    this.greeted = true;
    this.worker.then((worker) => {
      worker.postMessage(request, request.kind === 'send' ? [bytes.buffer] : []);
      done();
    }, done);
  }

  override _final(done: () => void): void {
    this.push(null);
    done();
  }
}
