import { parentPort, Worker, type ResourceLimits } from 'node:worker_threads';
import { Failure, messageOf, type FailureCode } from '#base/errors';

type Methods = Record<string, (...parameters: never[]) => unknown>;

interface Call {
  readonly id: number;
  readonly method: string;
  readonly parameters: unknown[];
}

/** Cloning an error would lose its class and its code. */
interface SentError {
  readonly message: string;
  readonly stack?: string;
  readonly code?: string;
  readonly expected: boolean;
}

interface Reply {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: SentError;
}

/** Room for the garbage of a whole page of changes, so that little of it is copied to the old generation. Twice as much gains 2%. */
const LIMITS: ResourceLimits = { maxYoungGenerationSizeMb: 48 };

/** A worker thread whose methods are called one at a time, in order. */
export class Thread<Api extends Methods> {
  private readonly worker: Worker;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private calls = 0;
  private ended?: SentError;

  constructor(script: URL, workerData?: unknown) {
    this.worker = new Worker(script, { workerData, resourceLimits: LIMITS });
    this.worker.on('message', (reply: Reply) => this.waiting.get(reply.id)?.(reply));
    this.worker.on('error', (error) => this.end(`the replica's thread failed: ${messageOf(error)}`));
    this.worker.on('exit', () => this.end("the replica's thread has stopped"));
  }

  get alive(): boolean {
    return !this.ended;
  }

  async call<Name extends keyof Api & string>(
    method: Name,
    ...parameters: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    if (this.ended) throw received(this.ended);
    const id = ++this.calls;
    const { value, error } = await new Promise<Reply>((resolve) => {
      this.worker.postMessage({ id, method, parameters } satisfies Call);
      this.waiting.set(id, resolve);
    });
    this.waiting.delete(id);
    if (error) throw received(error);
    return value as Awaited<ReturnType<Api[Name]>>;
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }

  private end(message: string): void {
    this.ended ??= { message, code: 'unavailable', expected: true };
    for (const [id, resolve] of this.waiting) resolve({ id, error: this.ended });
  }
}

/** The worker's side of `Thread`. */
export function serve(methods: Methods): void {
  let last = Promise.resolve();
  parentPort?.on('message', ({ id, method, parameters }: Call) => {
    last = last.then(async () => {
      try {
        parentPort?.postMessage({ id, value: await methods[method]?.(...(parameters as never[])) } satisfies Reply);
      } catch (error) {
        parentPort?.postMessage({ id, error: sent(error) } satisfies Reply);
      }
    });
  });
}

function sent(error: unknown): SentError {
  const { stack, code } = error instanceof Error ? (error as Error & { code?: string }) : ({} as Partial<SentError>);
  return { message: messageOf(error), stack, code, expected: error instanceof Failure };
}

function received({ message, stack, code, expected }: SentError): Error {
  return expected ? new Failure(code as FailureCode, message) : Object.assign(new Error(message), { stack, code });
}
