import type { ReadScope } from '#core/access';
import type { IndexReader } from '../read/index-reader.js';
import type { Reader } from './query-pool.js';
import type { ReaderApi, ReaderSource } from './reader.worker.js';
import { Thread } from './thread.js';

const READER = new URL('./reader.worker.js', import.meta.url);

export interface IndexQuery {
  readonly name: keyof IndexReader;
  readonly query: unknown;
  readonly scope: ReadScope;
}

/** A thread with a connection of its own. `liveSource` throws while there is no file to read. */
export class ReaderThread implements Reader<IndexQuery> {
  private readonly interrupted = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private thread = new Thread<ReaderApi>(READER, this.interrupted);

  constructor(private readonly liveSource: () => ReaderSource) {}

  async run({ name, query, scope }: IndexQuery): Promise<unknown> {
    const source = this.liveSource();
    if (!this.thread.alive) this.thread = new Thread(READER, this.interrupted);
    Atomics.store(this.interrupted, 0, 0);
    return this.thread.call('query', source, name, query, scope);
  }

  /** Any search compiles the model. */
  warmUp(): Promise<unknown> {
    return this.run({ name: 'summaries', query: [], scope: null });
  }

  interrupt(): void {
    Atomics.store(this.interrupted, 0, 1);
  }

  async closeFile(): Promise<void> {
    if (this.thread.alive) await this.thread.call('close');
  }

  stop(): Promise<void> {
    return this.thread.stop();
  }
}
