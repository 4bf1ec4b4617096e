import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf } from '#base/errors';
import { BrokenFile, decodeText } from '#base/text-file';
import { located, ModelError, Source, startOf } from '#model/pdl';

/** Every file of a model folder, in a stable order. Links are followed, each folder once. */
export function filesUnder(folder: string): string[] {
  const entered = new Set<string>();
  const walk = (directory: string): string[] => {
    const real = realpathSync(directory);
    if (entered.has(real)) return [];
    entered.add(real);
    return readdirSync(directory)
      .filter((name) => !isIgnored(directory, name))
      .sort()
      .flatMap((name) => {
        const path = join(directory, name);
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats?.isDirectory() ? walk(path) : stats?.isFile() ? [path] : [];
      });
  };
  try {
    return walk(folder);
  } catch (error) {
    throw new ModelError([`${folder}: cannot read this model folder: ${messageOf(error)}`]);
  }
}

/** Hidden files and dependencies; and in a Gradle project, its tests and the copies of schemas that a build leaves. */
function isIgnored(directory: string, name: string): boolean {
  if (name.startsWith('.') || name === 'node_modules') return true;
  if (name === 'build') return existsSync(join(directory, 'build.gradle'));
  return (
    basename(directory) === 'src' &&
    /^(test$|mainGenerated|testGenerated)/.test(name) &&
    existsSync(join(directory, 'main'))
  );
}

export function readSource(file: string): Source {
  try {
    return new Source(file, decodeText(readFileSync(file)));
  } catch (error) {
    throw new ModelError([
      error instanceof BrokenFile
        ? located({ file, line: error.line, column: error.column ?? 1 }, error.message)
        : located(startOf(file), `cannot read this file: ${messageOf(error)}`),
    ]);
  }
}
