import { readFileSync } from 'node:fs';
import * as sdk from '#plugin-sdk';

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
    virtualModules: { 'cadastre/plugin': sdk },
  });
  const loaded = new Map<string, object>();
  return (filename) => {
    const exports =
      loaded.get(filename) ??
      (Object(jiti.evalModule(readFileSync(filename, 'utf8'), { filename, forceTranspile: true })) as object);
    loaded.set(filename, exports);
    return exports;
  };
}
