import type { PluginEntry, PluginKind } from '#registry';
import type { PluginsByKind, Target } from './plugin.js';

export interface BoundPlugin<Kind extends PluginKind = PluginKind> {
  readonly entry: PluginEntry;
  readonly code: PluginsByKind[Kind];
}

/** The code of a model's plugins in this process, in the order of their entries. */
export class PluginSet {
  private readonly matches = new Map<string, readonly BoundPlugin[]>();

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
    const key = `${kind} ${target.entityType} ${target.aspectName} ${changeTypes.join()}`;
    let found = this.matches.get(key);
    if (!found) {
      found = this.all.filter(
        ({ entry }) => entry.kind === kind && listsTarget(entry, target) && listsAny(entry, changeTypes),
      );
      this.matches.set(key, found);
    }
    return found as readonly BoundPlugin<Kind>[];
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
