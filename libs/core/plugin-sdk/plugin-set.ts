import type { PluginEntry, PluginKind } from '#model/registry';
import type { PluginsByKind, Target } from './plugin.js';

export interface BoundPlugin<Kind extends PluginKind = PluginKind> {
  readonly entry: PluginEntry;
  readonly code: PluginsByKind[Kind];
}

/** Caches the results of `matching`, by its arguments in order. It is called several times for every proposal. */
interface CacheNode {
  readonly next: Map<string, CacheNode>;
  plugins?: readonly BoundPlugin[];
}

/** The code of a model's plugins in this process, in the order of their entries. */
export class PluginSet {
  private readonly cache: CacheNode = { next: new Map() };

  /** `missing` says, for each plugin that the model names and this process lacks, which and why. */
  constructor(
    readonly all: readonly BoundPlugin[],
    readonly missing: readonly string[] = [],
  ) {}

  /** Those whose entry lists the target and any of the change types. Without change types, as on reads, only the target counts. */
  matching<Kind extends PluginKind>(
    kind: Kind,
    target: Omit<Target, 'urn'>,
    ...changeTypes: string[]
  ): readonly BoundPlugin<Kind>[] {
    let node = childOf(childOf(childOf(this.cache, kind), target.entityType), target.aspectName);
    for (const changeType of changeTypes) node = childOf(node, changeType);
    node.plugins ??= matchesIn(this.all, kind, target, changeTypes);
    return node.plugins as readonly BoundPlugin<Kind>[];
  }
}

function childOf({ next }: CacheNode, argument: string): CacheNode {
  let child = next.get(argument);
  if (!child) next.set(argument, (child = { next: new Map() }));
  return child;
}

function matchesIn(
  all: readonly BoundPlugin[],
  kind: PluginKind,
  target: Omit<Target, 'urn'>,
  changeTypes: readonly string[],
): BoundPlugin[] {
  return all.filter(({ entry }) => entry.kind === kind && listsTarget(entry, target) && listsAny(entry, changeTypes));
}

function listsTarget(entry: PluginEntry, { entityType, aspectName }: Omit<Target, 'urn'>): boolean {
  return entry.targets.some(
    (target) => [entityType, '*'].includes(target.entityName) && [aspectName, '*'].includes(target.aspectName),
  );
}

function listsAny({ operations }: PluginEntry, changeTypes: readonly string[]): boolean {
  return (
    changeTypes.length === 0 || operations.some((operation) => operation === '*' || changeTypes.includes(operation))
  );
}
