import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { z } from 'zod';
import { Failure } from '#base/errors';
import { systemCause } from '../ingest/sources.js';
import { saveFile } from '../terminal/save-file.js';
import type { Progress } from './mirror.js';
import { tallySchema } from './tally.js';

const FORMAT = 1;

const position = z.object({ offset: z.int().min(0), passed: z.array(z.string()) });
const saved = z.object({
  format: z.literal(FORMAT),
  job: z.string(),
  doneTypes: z.array(z.string()),
  current: z.object({ type: z.string(), position, total: z.int() }).optional(),
  tally: tallySchema,
});

/** Where an unfinished pass stands. It only saves time: without it, a pass finds the same copies unchanged. */
export class ProgressFile {
  readonly path: string;

  constructor(addresses: readonly string[], path?: string) {
    this.path = path ?? `cadastre-mirror-${digestOf(addresses).slice(0, 8)}.json`;
  }

  /** Nothing if there is no file, or if it is of a pass with other addresses, options or models. */
  async load(job: unknown): Promise<Progress | undefined> {
    const text = await readFile(this.path, 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return '';
      throw new Failure('invalid', `${this.path}: ${systemCause(error)}`);
    });
    if (text === '') return undefined;
    try {
      const progress = saved.parse(JSON.parse(text));
      return progress.job === digestOf(job) ? progress : undefined;
    } catch {
      throw new Failure('invalid', `${this.path} is not the progress of a mirror. Name another file with --state`);
    }
  }

  saver(job: unknown): (progress: Progress) => Promise<void> {
    const head = { format: FORMAT, job: digestOf(job) };
    return (progress) => saveFile([Buffer.from(JSON.stringify({ ...progress, ...head }))], this.path);
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}

function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
