import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { Failure, messageOf } from '#base/errors';
import { modelReference, modelTypes } from '#model/docs';
import { compileModel, type LoadedModel } from '#model/registry';
import { note, write } from '../terminal/print.js';
import { loadFolders, reportModelErrors, reportWarnings } from './load.js';

export function writeReference(folders: readonly string[], out?: string): Promise<void> {
  return generate(folders, out, 'model.md', ({ definition, registries }) =>
    modelReference(
      compileModel(definition),
      registries.flatMap(({ builtIn, entities }) => (builtIn ? [] : entities)),
    ),
  );
}

export function writeTypes(folders: readonly string[], out?: string): Promise<void> {
  return generate(folders, out, 'model.ts', ({ definition }) => modelTypes(compileModel(definition)));
}

async function generate(
  folders: readonly string[],
  out: string | undefined,
  defaultName: string,
  render: (loaded: LoadedModel) => string,
): Promise<void> {
  try {
    const loaded = loadFolders(folders);
    reportWarnings(loaded.warnings);
    if (out === undefined) await write(render(loaded));
    else save(out, defaultName, render(loaded));
  } catch (error) {
    reportModelErrors(error);
  }
}

function save(out: string, defaultName: string, content: string): void {
  try {
    const isFolder = statSync(out, { throwIfNoEntry: false })?.isDirectory() ?? extname(out) === '';
    const file = isFolder ? join(out, defaultName) : out;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    note(`Wrote ${file}.`);
  } catch (error) {
    throw new Failure('invalid', `cannot write ${out}: ${messageOf(error)}`);
  }
}
