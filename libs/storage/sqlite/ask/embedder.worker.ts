import { serve } from '../threads/thread.js';
import { loadEmbeddingModel, type Embed } from './embedding-model.js';
import type { Passage } from './passages.js';
import { VectorFile } from './vector-file.js';

let embed: Embed;
let file: VectorFile | undefined;

const methods = {
  async open(model: string, cacheFolder: string, path: string): Promise<void> {
    embed = await loadEmbeddingModel(model, cacheFolder);
    file = new VectorFile(path, model);
  },

  vectorOf: (text: string): Promise<Float32Array> => embed(text),

  outdated: (passages: readonly Passage[]): Passage[] => file?.outdated(passages) ?? [],

  async add(passage: Passage): Promise<void> {
    file?.put(passage, await embed(passage.text));
  },

  keepOnly: (urns: readonly string[]): void => file?.keepOnly(urns),

  close: (): void => file?.close(),
};

export type EmbedderApi = typeof methods;

serve(methods);
