import { located, ModelError, startOf, type Location } from '#model/pdl';
import { aspectHeader } from '../annotations/aspect-header.js';
import type { Site } from '../annotations/leaf-finder.js';
import { describeIncompatibility, incompatibilities } from '../compatibility.js';
import { compileModel } from '../compile.js';
import type { Model, ModelDefinition, PluginEntry, RegistryInfo } from '../model.js';
import { discoverRegistries, rootsOf, type RegistrySource } from './discover.js';
import { readLayer, type Layer } from './layer.js';
import { mergeLayers, type Merged } from './merge.js';
import { pluginsOf, requireDistinctChecks } from './plugin-entries.js';
import { checkSchemaRules } from './schema-rules.js';

export interface LoadedModel {
  readonly definition: ModelDefinition;
  readonly warnings: string[];
  /** The folder of each registry, by id. Plugin files are relative to it. */
  readonly roots: Record<string, string>;
  readonly registries: readonly LoadedRegistry[];
  locate(site: Site): Location;
  /** Puts the place of its entry before each sentence of a `PluginSet` about a plugin that it lacks. */
  locateMissing(plugins: { all: readonly { entry: PluginEntry }[]; missing: readonly string[] }): string[];
  /** Whether a type is part of the base model: built in, or from DataHub's model where that has taken over. */
  isBaseType(typeName: string): boolean;
}

export interface LoadedRegistry extends RegistryInfo {
  /** Its entity-registry.yml, or its folder if it has none. */
  readonly path: string;
  /** The entity types that it lists. */
  readonly entities: readonly string[];
  /** The aspects whose schemas it holds. */
  readonly aspects: readonly string[];
  locateEntity(name: string): Location | undefined;
}

/** Not a share of the built-in keys: that model grows, and DataHub's old versions do not. */
const MIN_KEYS_TO_TAKE_OVER = 12;

/** Reads the built-in model and lays the folders' registries over it. Throws a `ModelError` that locates each mistake. */
export function loadModel(folders: readonly string[]): LoadedModel {
  return loadRegistries(discoverRegistries(folders));
}

export function loadRegistries(sources: readonly RegistrySource[]): LoadedModel {
  return assembleModel(sources.map(readLayer));
}

export function assembleModel(read: readonly Layer[]): LoadedModel {
  const base = baseLayers(read);
  checkDistinct(read.filter((layer) => layer.source.builtIn || !base.includes(layer)));
  const layers = [...base, ...read.filter((layer) => !base.includes(layer))];
  const merged = mergeLayers(layers, base);
  const locate = ({ typeName, member }: Site): Location => merged.schemas.locate(typeName, member) ?? startOf(typeName);
  const isBaseType = (typeName: string): boolean => base.some((layer) => layer === merged.origins.get(typeName));
  const warnings = new Set<string>();
  const faults = new Set<string>();
  const onFault = (site: Site, message: string): void => {
    // DataHub's model has to load as it is, whatever a release of it gets away with.
    const isTolerated = isBaseType(site.typeName) && base.some(({ source }) => !source.builtIn);
    (isTolerated ? warnings : faults).add(located(locate(site), message));
  };
  const model = compileModel(definitionOf(merged), onFault);
  checkSchemaRules(model, onFault);
  if (faults.size > 0) throw new ModelError([...faults]);
  for (let count = base.length; count < layers.length; count++) checkReplacements(layers.slice(0, count + 1), base);

  const latest = [...new Map(layers.map((layer) => [layer.source.id, layer])).values()];
  const plugins = latest.map((layer) => pluginsOf(layer, model));
  const entries = new Map(plugins.flatMap((found) => [...found.entries]));
  requireDistinctChecks(entries);
  const registries = layers.map(describeLayer);
  return {
    definition: {
      ...model.definition,
      registries: registries.map(({ id, version, builtIn }) => ({ id, version, builtIn })),
      plugins: [...entries.keys()],
    },
    warnings: [
      ...warnings,
      ...plugins.flatMap((found) => found.warnings),
      ...layers.slice(base.length).flatMap((layer) => unusedAspects(layer, model)),
    ],
    roots: rootsOf(layers.map(({ source }) => source)),
    registries,
    locate,
    locateMissing: ({ all, missing }) =>
      [...entries]
        .filter(([entry]) => !all.some((bound) => bound.entry === entry))
        .map(([, location], at) => located(location, missing[at] ?? '')),
    isBaseType,
  };
}

function definitionOf({ types, entities, aspects }: Merged): ModelDefinition {
  return { format: 1, registries: [], types, entities, aspects, plugins: [] };
}

function checkDistinct(layers: readonly Layer[]): void {
  const paths = new Map<string, string>();
  for (const layer of layers.filter(({ file }) => file)) {
    const { id, version, path } = describeLayer(layer);
    const twin = paths.get(`${id} ${version}`);
    if (twin)
      throw new ModelError([
        located(startOf(path), `${twin} is the registry "${id}" too: give this one an id of its own`),
      ]);
    paths.set(`${id} ${version}`, path);
  }
}

/**
 * The built-in registries, and DataHub's own model if it is there. That is known by having schemas of its own
 * for the keys of many built-in entity types; a second source root given as a folder of its own goes with it.
 */
function baseLayers(layers: readonly Layer[]): Layer[] {
  const builtIn = layers.filter(({ source }) => source.builtIn);
  const keys = builtIn.flatMap(({ entities }) => entities.flatMap(({ keyAspect }) => keyAspect ?? []));
  const takesOver = (layer: Layer): boolean =>
    aspectsIn(layer).filter((name) => keys.includes(name)).length >= MIN_KEYS_TO_TAKE_OVER;
  const custom = layers.filter(({ source }) => !source.builtIn);
  if (!custom.some(takesOver)) return builtIn;
  return [...builtIn, ...custom.filter((layer) => takesOver(layer) || (!layer.file && aspectsIn(layer).length === 0))];
}

/** The last layer may replace what is under it, such as its own earlier version, only with something compatible. */
function checkReplacements(layers: readonly Layer[], base: readonly Layer[]): void {
  const [top, ...under] = layers.toReversed();
  const aspects = new Set(under.flatMap(aspectsIn));
  const replacesType = [...(top?.declarations.values() ?? [])].some(
    ({ type }) => type.kind !== 'typeref' && under.some(({ declarations }) => declarations.has(type.name)),
  );
  if (!top || !(replacesType || aspectsIn(top).some((name) => aspects.has(name)))) return;
  const [before, after] = [mergeLayers(layers.slice(0, -1), base), mergeLayers(layers, base)];
  const found = incompatibilities(compileModel(definitionOf(before)), compileModel(definitionOf(after)));
  if (found.length === 0) return;
  throw new ModelError(
    found.map((change) =>
      located(
        after.schemas.locate(change.site.typeName, change.site.member) ?? startOf(top.source.directory),
        describeIncompatibility(change),
      ),
    ),
  );
}

function unusedAspects(layer: Layer, model: Model): string[] {
  const entities = [...model.entities.values()];
  return [...layer.declarations.values()].flatMap(({ type, location }) => {
    const { name } = aspectHeader(type);
    if (typeof name !== 'string' || entities.some(({ aspects }) => aspects.has(name))) return [];
    return located(location, `no entity-registry.yml lists the aspect "${name}", so it cannot be written`);
  });
}

function describeLayer(layer: Layer): LoadedRegistry {
  const { id, version, builtIn, registryFile, directory } = layer.source;
  return {
    id,
    version,
    builtIn,
    path: registryFile ?? directory,
    entities: layer.entities.map(({ name }) => name),
    aspects: aspectsIn(layer),
    locateEntity: (name) => layer.entities.find((entity) => entity.name === name)?.locate(),
  };
}

function aspectsIn({ declarations }: Layer): string[] {
  return [...declarations.values()]
    .map(({ type }) => aspectHeader(type).name)
    .filter((name) => typeof name === 'string');
}
