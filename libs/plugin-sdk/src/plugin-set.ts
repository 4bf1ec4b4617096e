import type { PluginEntry, PluginKind } from '#registry';
import type { PluginsByKind, Target } from './plugin.js';

export interface BoundPlugin<Kind extends PluginKind = PluginKind> {
  readonly entry: PluginEntry;
  readonly code: PluginsByKind[Kind];
}

/** The code of a model's plugins in this process, in the order of their entries. */
export class PluginSet {
  /** By entity type, then by aspect. */
  private readonly byTarget = new Map<string, Map<string, readonly BoundPlugin[]>>();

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
    const isMatch = (plugin: BoundPlugin): plugin is BoundPlugin<Kind> =>
      plugin.entry.kind === kind && listsAny(plugin.entry, changeTypes);
    return this.listing(target).filter(isMatch);
  }

  private listing(target: Omit<Target, 'urn'>): readonly BoundPlugin[] {
    let byAspect = this.byTarget.get(target.entityType);
    if (!byAspect) this.byTarget.set(target.entityType, (byAspect = new Map<string, readonly BoundPlugin[]>()));
    let found = byAspect.get(target.aspectName);
    if (!found) byAspect.set(target.aspectName, (found = this.all.filter(({ entry }) => listsTarget(entry, target))));
    return found;
  }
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
