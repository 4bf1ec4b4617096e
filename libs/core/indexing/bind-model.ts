import { resolve } from 'node:path';
import { codeHashOf, compileModel, findRegistries, type ModelDefinition, type PluginEntry } from '#model/registry';
import type { BoundModel, LoggedModel } from '#core/catalog';
import { PluginSet } from '#core/plugin-sdk';
import { loadPlugins } from '#core/plugins';

/** Schemas come from the log, and plugin code from this process's own model folders. */
export async function bindModel(
  { sequence, definition }: LoggedModel,
  folders: readonly string[],
): Promise<BoundModel> {
  return { sequence, model: compileModel(definition), plugins: await loadOwnCode(definition, folders) };
}

/** Whether a plugin is missing, or runs other code than the logged model names. */
export function lacksLoggedCode({ model, plugins }: BoundModel): boolean {
  return codeStamp(plugins) !== stampOf(model.definition.plugins);
}

/** The same model with better code, if the folders have that by now. Files reach a broker's folder in their own time. */
export async function rebindModel(bound: BoundModel, folders: readonly string[]): Promise<BoundModel | undefined> {
  const { definition } = bound.model;
  const arrived = stampOf(definition.plugins.map(withOwnHash(definition, folders))) === stampOf(definition.plugins);
  if (!arrived && bound.plugins.missing.length === 0) return undefined;
  const rebound = { ...bound, plugins: await loadOwnCode(definition, folders) };
  return !lacksLoggedCode(rebound) || rebound.plugins.missing.length < bound.plugins.missing.length
    ? rebound
    : undefined;
}

/** Equal for two bindings of a model that run the same code. */
export function codeStamp({ all, missing }: PluginSet): string {
  return [stampOf(all.map(({ entry }) => entry)), ...missing].join('\n');
}

/** Each entry gets the hash of the code that was loaded, so that an index knows which code it was built by. */
async function loadOwnCode(definition: ModelDefinition, folders: readonly string[]): Promise<PluginSet> {
  const { all, missing } = await loadPlugins(definition, folders);
  const own = withOwnHash(definition, folders);
  return new PluginSet(
    all.map(({ entry, code }) => ({ entry: own(entry), code })),
    missing,
  );
}

function withOwnHash({ registries }: ModelDefinition, folders: readonly string[]): (entry: PluginEntry) => PluginEntry {
  let roots: Map<string, string> | undefined;
  return (entry) => {
    if (entry.file === undefined) return entry;
    try {
      const root = (roots ??= new Map(Object.entries(findRegistries(folders, registries)))).get(entry.registryId);
      return { ...entry, codeHash: root && codeHashOf(resolve(root, entry.file)) };
    } catch {
      // `loadPlugins` meets the same fault, and reports it as a missing plugin.
      return { ...entry, codeHash: undefined };
    }
  };
}

function stampOf(entries: readonly PluginEntry[]): string {
  return entries.map(({ name, codeHash }) => `${name}:${codeHash ?? ''}`).join();
}
