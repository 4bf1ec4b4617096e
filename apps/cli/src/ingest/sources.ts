import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { Failure, messageOf } from '#base/errors';

export interface Source {
  readonly name: string;
  /** Unknown for a pipe. */
  readonly bytes?: number;
  open(): AsyncIterable<Buffer>;
}

const RECORD_FILE = /\.(json|jsonl|ndjson|ya?ml)(\.gz)?$/i;

/** The files to read, in order. A path that is wrong stops the command here, before anything is sent. */
export async function findSources(paths: readonly string[]): Promise<Source[]> {
  const sources: Source[][] = [];
  for (const path of paths) {
    const found = await sourcesAt(path).catch((error: unknown) => {
      throw new Failure('invalid', `${path}: ${systemCause(error)}`);
    });
    if (found.length === 0) throw new Failure('invalid', `${path}: the folder holds no .json, .jsonl or .yaml file`);
    sources.push(found);
  }
  return sources.flat();
}

export function systemCause(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

async function sourcesAt(path: string): Promise<Source[]> {
  if (path === '-') return [{ name: '<stdin>', open: () => process.stdin }];
  const facts = await stat(path);
  if (!facts.isDirectory()) {
    return [{ name: path, bytes: facts.isFile() ? facts.size : undefined, open: () => createReadStream(path) }];
  }
  const names = (await readdir(path, { withFileTypes: true }))
    .filter((entry) => !entry.name.startsWith('.') && (entry.isDirectory() || RECORD_FILE.test(entry.name)))
    .map(({ name }) => name)
    .sort(new Intl.Collator('en', { numeric: true }).compare);
  return (await Promise.all(names.map((name) => sourcesAt(join(path, name))))).flat();
}
