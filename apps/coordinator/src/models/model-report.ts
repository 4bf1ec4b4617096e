import {
  isSameRegistry,
  type ModelDefinition,
  type PluginKind,
  type RegistryInfo,
  type RegistrySource,
} from '#model/registry';

/** A registry whose files, as they are now, are not what is being served. */
export interface Refusal extends RegistryInfo {
  readonly reason: string;
  /** How many of its changes in a row were refused. */
  readonly count: number;
}

/** The part of `/config` that is about models: by registry id, then by version. */
export interface ModelReport {
  /** The custom registries, as DataHub lists them. */
  readonly models: object;
  readonly builtInModels: object;
}

/** DataHub's word for each kind of plugin. */
const KINDS: readonly (readonly [PluginKind, string])[] = [
  ['validator', 'validator'],
  ['mutator', 'mutationHook'],
  ['mcpSideEffect', 'mcpSideEffect'],
  ['mclSideEffect', 'mclSideEffect'],
];

export function modelReport(
  served: ModelDefinition,
  sources: readonly RegistrySource[],
  refusals: readonly Refusal[],
): ModelReport {
  const statusOf = (registry: RegistryInfo): object => {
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
  const byIdAndVersion = (registries: readonly RegistryInfo[]): object =>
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
function pluginsOf({ id, version }: RegistryInfo, served: ModelDefinition): object {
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
