import { join } from 'node:path';
import { removeDatabase } from '../replica-file.js';
import { Thread } from '../threads/thread.js';
import type { EmbedderApi } from './embedder.worker.js';
import type { Meaning } from './meaning.js';
import type { Passage } from './passages.js';

const WORKER = new URL('./embedder.worker.js', import.meta.url);

const vectorsIn = (folder: string): string => join(folder, 'embeddings.sqlite');

/** A model and the file of its vectors, on a thread of their own. A question waits for one passage at most. */
export class Embedder {
  private constructor(
    private readonly thread: Thread<EmbedderApi>,
    private readonly path: string,
  ) {}

  /** `folder` is the replica's. Throws an `invalid` failure if the package or the model is missing. */
  static async open(model: string, folder: string): Promise<Embedder> {
    const thread = new Thread<EmbedderApi>(WORKER);
    try {
      await thread.call('open', model, join(folder, 'embedding-models'), vectorsIn(folder));
    } catch (error) {
      await thread.stop();
      throw error;
    }
    return new Embedder(thread, vectorsIn(folder));
  }

  /** Vectors that nothing keeps up to date would outlive a purge. */
  static removeVectors(folder: string): void {
    removeDatabase(vectorsIn(folder));
  }

  async meaningOf(question: string): Promise<Meaning> {
    return { vector: await this.thread.call('vectorOf', question), path: this.path };
  }

  /** Embeds those whose text has changed, and calls `onEmbedded` after each. */
  async update(passages: readonly Passage[], signal: AbortSignal, onEmbedded: () => void): Promise<void> {
    for (const passage of await this.thread.call('outdated', passages)) {
      signal.throwIfAborted();
      await this.thread.call('add', passage);
      onEmbedded();
    }
  }

  keepOnly(urns: readonly string[]): Promise<void> {
    return this.thread.call('keepOnly', urns);
  }

  async close(): Promise<void> {
    if (this.thread.alive) await this.thread.call('close');
    await this.thread.stop();
  }
}
