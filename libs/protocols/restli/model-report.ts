import type { JsonObject } from '#base/json';
import { isSameRegistry, type ModelDefinition, type PluginKind, type RegistryInfo } from '#model/registry';
import type { ModelStatus } from '#core/catalog';

/** The part of `/config` that is about models: by registry id, then by version. */
export interface ModelReport {
  /** The custom registries, as DataHub lists them. */
  readonly models: JsonObject;
  readonly builtInModels: JsonObject;
}

/** DataHub's word for each kind of plugin. */
const KINDS: readonly (readonly [PluginKind, string])[] = [
  ['validator', 'validator'],
  ['mutator', 'mutationHook'],
  ['mcpSideEffect', 'mcpSideEffect'],
  ['mclSideEffect', 'mclSideEffect'],
];

export function modelReport(served: ModelDefinition, { sources, refusals }: ModelStatus): ModelReport {
  const statusOf = (registry: RegistryInfo): JsonObject => {
    const same = (other: RegistryInfo): boolean => isSameRegistry(registry, other);
    const refusal = refusals.find(same);
    return {
      loadResult: refusal ? 'FAILURE' : 'SUCCESS',
      registryLocation: sources.find(same)?.directory,
      failureCount: refusal?.count ?? 0,
      failureReason: refusal?.reason,
      serving: served.registries.some(same),
      plugins: pluginsOf(registry, served),
    };
  };
  const byIdAndVersion = (registries: readonly RegistryInfo[]): JsonObject =>
    Object.fromEntries(
      registries.map(({ id }) => [
        id,
        Object.fromEntries(
          registries.filter((other) => other.id === id).map((registry) => [registry.version, statusOf(registry)]),
        ),
      ]),
    );
  const all = [...served.registries, ...refusals];
  return {
    models: byIdAndVersion(all.filter(({ builtIn }) => !builtIn)),
    builtInModels: byIdAndVersion(all.filter(({ builtIn }) => builtIn)),
  };
}

/** Only the latest version of a registry has plugins. */
function pluginsOf({ id, version }: RegistryInfo, served: ModelDefinition): JsonObject {
  const isLatest = served.registries.findLast((other) => other.id === id)?.version === version;
  return Object.fromEntries(
    KINDS.flatMap(([kind, word]): [string, number | string[]][] => {
      const names = served.plugins
        .filter((entry) => isLatest && entry.registryId === id && entry.kind === kind)
        .map(({ name }) => name);
      return [
        [`${word}Count`, names.length],
        [`${word}Classes`, names],
      ];
    }),
  );
}
