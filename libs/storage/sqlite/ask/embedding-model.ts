import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Failure, messageOf, quote } from '#base/errors';

/** Gives a vector of length 1. */
export type Embed = (text: string) => Promise<Float32Array>;

const PACKAGE = '@huggingface/transformers';

/** What is used of the package, which is optional and so cannot lend its types. */
interface Transformers {
  pipeline(
    task: 'feature-extraction',
    model: string,
    options: object,
  ): Promise<(text: string, options: object) => Promise<{ data: Float32Array }>>;
}

/** `model` is a folder, or else a name on the Hugging Face hub, which is downloaded into `cacheFolder` once. */
export async function loadEmbeddingModel(model: string, cacheFolder: string): Promise<Embed> {
  const transformers = loadPackage();
  const isFolder = existsSync(model);
  try {
    const extract = await transformers.pipeline('feature-extraction', isFolder ? resolve(model) : model, {
      dtype: 'q8',
      cache_dir: cacheFolder,
      local_files_only: isFolder,
      // More threads would take the cores that index and answer.
      session_options: { intraOpNumThreads: 1 },
    });
    // One at a time: in a batch, a quantized model's vectors depend on each other.
    return async (text) => (await extract(text, { pooling: 'mean', normalize: true })).data;
  } catch (cause) {
    throw new Failure(
      'invalid',
      `--embeddings: the model ${quote(model)} cannot be loaded. Name a folder or a model on the Hugging Face hub that has ` +
        `tokenizer.json and onnx/model_quantized.onnx, such as Xenova/all-MiniLM-L6-v2. ${messageOf(cause)}`,
    );
  }
}

/** Unlike `import`, `require` also looks in `NODE_PATH`, so the package may be installed anywhere. */
function loadPackage(): Transformers {
  try {
    return createRequire(import.meta.url)(PACKAGE) as Transformers;
  } catch (cause) {
    throw new Failure(
      'invalid',
      `--embeddings needs an optional package: run "npm install ${PACKAGE}@4" beside cadastre. ${messageOf(cause).split('\n')[0]}`,
    );
  }
}
