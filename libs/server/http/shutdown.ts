import { setMaxListeners } from 'node:events';
import type { FastifyReply } from 'fastify';

/** Tells loops and waiting requests that the server is stopping, before it stops taking requests. */
export class Shutdown {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  begin(): void {
    this.controller.abort();
  }

  /** For a reply that waits: aborts when its client leaves or the server stops. */
  signalFor(reply: FastifyReply): AbortSignal {
    const waiting = new AbortController();
    const abort = (): void => {
      this.signal.removeEventListener('abort', abort);
      // Aborting makes an error with a stack trace, which is wasted on a reply that has been sent.
      if (!reply.raw.writableEnded) waiting.abort();
    };
    this.signal.addEventListener('abort', abort);
    reply.raw.once('close', abort);
    if (this.signal.aborted || reply.raw.closed) abort();
    return waiting.signal;
  }
}
