import { resolve } from 'node:path';
import { didYouMean, messageOf, quote } from '#base/errors';
import { located, ModelError, type Location } from '#model/pdl';
import type { Model, PluginEntry, PluginKind } from '../model.js';
import { codeHashOf } from './code-hash.js';
import type { Layer } from './layer.js';
import type { CheckListEntry, PluginListEntry } from './registry-file.js';

const KINDS = [
  ['aspectPayloadValidators', 'validator'],
  ['mutationHooks', 'mutator'],
  ['mcpSideEffects', 'mcpSideEffect'],
  ['mclSideEffects', 'mclSideEffect'],
] as const;

type Locate = (...path: PropertyKey[]) => Location;

export interface LayerPlugins {
  readonly entries: ReadonlyMap<PluginEntry, Location>;
  readonly warnings: readonly string[];
}

/** The enabled entries of a registry's `plugins:` section, with the names in them checked against the model. */
export function pluginsOf(layer: Layer, model: Model): LayerPlugins {
  const { file } = layer;
  const entries = new Map<PluginEntry, Location>();
  if (!file?.plugins) return { entries, warnings: [] };
  for (const [list, kind] of KINDS) {
    for (const [at, listed] of file.plugins[list].entries()) {
      const locate: Locate = (...path) => file.locate('plugins', list, at, ...path);
      if (listed?.enabled) entries.set(entryOf(kind, listed, layer, model, locate), locate());
    }
  }
  for (const [at, listed] of file.plugins.checks.entries()) {
    const locate: Locate = (...path) => file.locate('plugins', 'checks', at, ...path);
    if (listed.enabled) entries.set(checkEntryOf(listed, layer, locate), locate());
  }
  if (file.plugins.mcpObservers.some((listed) => listed?.enabled)) {
    throw fault(
      file.locate('plugins', 'mcpObservers'),
      'mcpObservers are not supported: list the plugin under mcpSideEffects',
    );
  }
  const skipped = Object.values(file.plugins)
    .flat()
    .filter((listed) => listed === null).length;
  const warning = located(
    file.locate('plugins'),
    `skipped ${skipped} Java plugin ${skipped === 1 ? 'entry' : 'entries'}: plugins here are .ts or .js files`,
  );
  return { entries, warnings: skipped > 0 ? [warning] : [] };
}

function entryOf(
  kind: PluginKind,
  listed: PluginListEntry,
  { source }: Layer,
  model: Model,
  locate: Locate,
): PluginEntry {
  const { className, file, supportedOperations, supportedEntityAspectNames, options } = listed;
  if (!className)
    throw fault(
      locate(),
      'a plugin entry needs a className: a built-in plugin, or the name of one that its file exports',
    );
  const targets = supportedEntityAspectNames.map((target, at) =>
    checkTarget(target, model, locate('supportedEntityAspectNames', at)),
  );
  return {
    kind,
    name: className,
    registryId: source.id,
    ...(file !== undefined && { file, codeHash: hashOf(resolve(source.directory, file), locate('file')) }),
    operations: supportedOperations.length > 0 ? supportedOperations : ['*'],
    targets: targets.length > 0 ? targets : [{ entityName: '*', aspectName: '*' }],
    options,
  };
}

function checkEntryOf(listed: CheckListEntry, { source }: Layer, locate: Locate): PluginEntry {
  const { name, description = name, must, file, options } = listed;
  return {
    kind: 'check',
    name,
    registryId: source.id,
    ...(file !== undefined && { file, codeHash: hashOf(resolve(source.directory, file), locate('file')) }),
    operations: ['*'],
    targets: [{ entityName: '*', aspectName: '*' }],
    options,
    check: { description: description.trim(), for: listed.for, ...(must !== undefined && { must }) },
  };
}

/** A filter names a check in any letter case, and without its registry. */
export function requireDistinctChecks(entries: LayerPlugins['entries']): void {
  const seen = new Map<string, Location>();
  for (const [{ kind, name }, location] of entries) {
    if (kind !== 'check') continue;
    const earlier = seen.get(name.toLowerCase());
    if (earlier)
      throw fault(location, `the check ${quote(name)} is already declared at ${earlier.file}:${earlier.line}`);
    seen.set(name.toLowerCase(), location);
  }
}

type Target = PluginEntry['targets'][number];

/** A name that matches nothing would leave a rule silently off. */
function checkTarget({ entityName, aspectName }: Target, model: Model, location: Location): Target {
  const entity = model.entity(entityName);
  if (entityName !== '*' && !entity)
    throw fault(location, `unknown entity type ${quote(entityName)}.${didYouMean(entityName, model.entities.keys())}`);
  const { aspects } = entity ?? model;
  if (aspectName !== '*' && !aspects.has(aspectName)) {
    throw fault(
      location,
      `${entity?.name ?? 'the model'} has no aspect ${quote(aspectName)}.${didYouMean(aspectName, aspects.keys())}`,
    );
  }
  return { entityName: entity?.name ?? '*', aspectName };
}

function hashOf(path: string, location: Location): string {
  try {
    return codeHashOf(path);
  } catch (error) {
    throw fault(location, `cannot read the plugin's file: ${messageOf(error)}`);
  }
}

function fault(location: Location, message: string): ModelError {
  return new ModelError([located(location, message)]);
}
