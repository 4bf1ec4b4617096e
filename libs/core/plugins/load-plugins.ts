import { resolve } from 'node:path';
import { didYouMean, messageOf, ok, refused, type Result } from '#base/errors';
import {
  compileModel,
  findRegistries,
  type AspectSpec,
  type Model,
  type ModelDefinition,
  type PluginEntry,
} from '#model/registry';
import { problemInSearches } from '#core/indexing';
import { PluginSet, type BoundPlugin } from '#core/plugin-sdk';
import { BUILT_IN_PLUGINS } from './built-in/index.js';
import { exportedPlugin } from './exported-plugin.js';
import { createFileLoader, type FileLoader } from './file-loader.js';
import { withTimeouts } from './timeouts.js';

type Code = BoundPlugin['code'];

/** Stands in for a missing mutator. That may be there to hide something, so its values are not shown without it. */
const MISSING_MUTATOR: Code = {
  onRead() {
    throw new Error('this server lacks its code');
  },
};

/** A check that is two searches has no code to run: the index answers it. */
const NO_CODE: Code = {};

/**
 * Finds the code of each plugin that the model names, reading users' files from `folders` as they are now. It does not
 * throw for a plugin that is absent, broken or badly set up: `missing` says which and why, in the order of their entries.
 */
export async function loadPlugins(definition: ModelDefinition, folders: readonly string[]): Promise<PluginSet> {
  const loadFile = definition.plugins.some((entry) => entry.file) ? await createFileLoader() : undefined;
  const model = once(() => compileModel(definition));
  const roots = once(() => new Map(Object.entries(findRegistries(folders, definition.registries))));
  const codeOf = (entry: PluginEntry): Result<Code> => {
    const problem = entry.check && problemInSearches(model(), entry.check);
    if (problem) return refused(problem);
    if (loadFile && entry.file) return fromFile(entry, entry.file, roots, loadFile);
    return entry.check ? ok(NO_CODE) : builtIn(entry, model);
  };
  const bound: BoundPlugin[] = [];
  const missing: string[] = [];
  for (const entry of definition.plugins) {
    const code = codeOf(entry);
    if (code.ok) bound.push({ entry, code: code.value });
    else missing.push(`plugin "${entry.name}" of registry "${entry.registryId}": ${code.error}`);
    if (!code.ok && entry.kind === 'mutator') bound.push({ entry, code: MISSING_MUTATOR });
  }
  return new PluginSet(bound, missing);
}

function fromFile(entry: PluginEntry, file: string, roots: () => Map<string, string>, load: FileLoader): Result<Code> {
  try {
    const root = roots().get(entry.registryId);
    if (root === undefined) return refused(`no --models folder of this process holds that registry and its ${file}`);
    const code = exportedPlugin(load(resolve(root, file)), entry);
    return code.ok ? ok(withTimeouts(code.value)) : refused(`${file} ${code.error}`);
  } catch (error) {
    return refused(`${file} does not load: ${messageOf(error).replace(/\s*\n\s*/g, ' ')}`);
  }
}

function builtIn(entry: PluginEntry, model: () => Model): Result<Code> {
  const ofKind = BUILT_IN_PLUGINS[entry.kind];
  const code = ofKind.get(entry.name);
  if (!code)
    return refused(
      `it has no "file", and no built-in ${entry.kind} has that name.${didYouMean(entry.name, ofKind.keys())}`,
    );
  const problem = code.optionsProblem?.(entry.options, namedAspects(entry, model()), model());
  return problem === undefined ? ok(code) : refused(`options: ${problem}`);
}

function namedAspects({ targets }: PluginEntry, model: Model): AspectSpec[] {
  return targets.flatMap(({ aspectName }) => model.aspects.get(aspectName) ?? []);
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}
