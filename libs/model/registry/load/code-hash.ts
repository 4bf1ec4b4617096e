import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { filesUnder } from './folder.js';

const CODE = /\.[cm]?[jt]s$/;
const TEST = /\.(test|spec)\.\w+$/;
const RELATIVE_IMPORT = /\b(?:from|import|require)[\s(]*['"](\.\.?\/[^'"\n\0]*)['"]/g;
const IMPLIED_ENDINGS = ['', '.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '.json', '/index.ts', '/index.js'];

/**
 * A plugin entry's `codeHash`. The code around the file counts too, and whatever that imports by a relative path, so that
 * saving any of it changes the model and so reaches every server. Throws if the file cannot be read.
 */
export function codeHashOf(pluginFile: string): string {
  const hash = createHash('sha256').update(readFileSync(pluginFile));
  const around = filesUnder(resolve(dirname(pluginFile))).filter((file) => CODE.test(file) && !TEST.test(file));
  const files = new Set(around);
  for (const file of files) {
    const bytes = readFileSync(file);
    hash.update(bytes);
    if (CODE.test(file)) for (const imported of importsOf(file, bytes.toString())) files.add(imported);
  }
  return hash.digest('hex');
}

/** Read from the text without parsing it: a match too many, as in a comment, does no harm. */
function importsOf(file: string, code: string): string[] {
  return [...code.matchAll(RELATIVE_IMPORT)].flatMap(([, specifier = '']) => {
    const path = resolve(dirname(file), specifier);
    return [...IMPLIED_ENDINGS.map((ending) => path + ending), path.replace(/js$/, 'ts')].filter(isFile);
  });
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
