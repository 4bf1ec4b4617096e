import { createRequire } from 'node:module';
import { sep } from 'node:path';
import { readTextFile } from '#base/text-file';
import * as sdk from '#core/plugin-sdk';
import { checkLoop, withTimeout } from './timeouts.js';

const LOAD_TIMEOUT_MS = 10_000;
const CHECK_LOOP = 'cadastre.checkLoop';

/** The little of Babel's API that `checkLoops` uses. */
interface Babel {
  readonly template: { statement(code: string): () => object };
}

interface LoopPath {
  ensureBlock(): void;
  readonly node: { body: { body: object[] } };
}

/** A Babel plugin that starts the body of each loop with a call of `checkLoop`. */
function checkLoops({ template }: Babel): object {
  const call = template.statement(`globalThis[Symbol.for('${CHECK_LOOP}')]?.();`);
  const Loop = (path: LoopPath): void => {
    path.ensureBlock();
    path.node.body.body.unshift(call());
  };
  return { visitor: { Loop } };
}

/** Runs a TypeScript or JavaScript file, once, and returns its exports. */
export type FileLoader = (path: string) => object;

/**
 * Each loader starts with no memory of earlier ones, so it sees saved changes. Files are always transpiled and run
 * synchronously: one handed to Node's own `import` would be cached for good, and could not find `cadastre/plugin`.
 */
export async function createFileLoader(): Promise<FileLoader> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(import.meta.url, {
    fsCache: false,
    moduleCache: false,
    tryNative: false,
    transformOptions: { babel: { plugins: [checkLoops] } },
    virtualModules: { 'cadastre/plugin': sdk },
  });
  Reflect.set(globalThis, Symbol.for(CHECK_LOOP), checkLoop);
  // The compiler loads on its first use, which must neither count against a plugin nor be interrupted.
  jiti.transform({ source: '', ts: true });
  const loaded = new Map<string, object>();
  return (filename) => {
    const run = (): unknown => jiti.evalModule(readTextFile(filename), { filename, forceTranspile: true });
    const exports = loaded.get(filename) ?? (Object(uncached(() => withTimeout(run, LOAD_TIMEOUT_MS))) as object);
    loaded.set(filename, exports);
    return exports;
  };
}

/** jiti leaves the JSON and CommonJS files that a plugin imports to Node's `require`, which would keep them for good. */
function uncached(load: () => unknown): unknown {
  const { cache } = createRequire(import.meta.url);
  const before = new Set(Object.keys(cache));
  try {
    return load();
  } finally {
    const own = Object.keys(cache).filter((file) => !before.has(file) && !file.split(sep).includes('node_modules'));
    for (const file of own) Reflect.deleteProperty(cache, file);
  }
}
