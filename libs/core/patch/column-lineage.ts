import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { KeyIndex, type Collection } from './collection.js';
import { BadPatch, type Path } from './operation.js';
import { STEPS_PER_COPY, type Steps } from './steps.js';

const NONE = 'NONE';
const FULL_CONFIDENCE = 1;

/** What one stored entry says about one of its downstream columns. */
interface Group {
  /** Transform operation, downstream column and query. */
  readonly keys: readonly [string, string, string];
  readonly entry: JsonObject;
  /** Whether it is its entry's only downstream. */
  readonly alone: boolean;
  /** Absent until an operation addresses the group, because an entry's groups times its upstreams can be millions. */
  scores?: Map<string, number | undefined>;
  /** Set if the entry goes when it has no upstreams. A stored one that never had any is left alone. */
  transient?: true;
}

/** `scores` has the confidence of each upstream; `undefined` once it is removed. */
type OpenGroup = Group & Required<Pick<Group, 'scores'>>;

/**
 * `fineGrainedLineages` as edges: operation, downstream, query, upstream. An entry with several downstreams stays whole
 * until an edge of it changes; then only that downstream moves to an entry of its own.
 */
export class ColumnLineage implements Collection {
  readonly depth = 4;
  private readonly entries: { readonly stored: Json; readonly groups: readonly Group[] }[] = [];
  private readonly index: KeyIndex<Group>;

  constructor(
    items: readonly Json[],
    private readonly steps: Steps,
  ) {
    this.index = new KeyIndex(steps);
    for (const item of items) this.append(item);
  }

  find(keys: Path): Json[] {
    return this.groupsAt(keys).flatMap(({ scores }) => {
      if (keys[3] === undefined) this.steps.take(scores.size);
      const found = keys[3] === undefined ? [...scores.values()] : [scores.get(keys[3])];
      return found.filter((score) => score !== undefined).map((confidenceScore) => ({ confidenceScore }));
    });
  }

  open(): Json[] {
    throw new BadPatch('a column lineage path is /fineGrainedLineages/<operation>/<downstream>/<query>/<upstream>');
  }

  put(keys: Path, value: Json): void {
    const score = isJsonObject(value) ? (value.confidenceScore ?? FULL_CONFIDENCE) : undefined;
    if (!isJsonObject(value) || typeof score !== 'number') {
      throw new BadPatch('the value of a column lineage edge is {"confidenceScore": <number>}');
    }
    const [operation = NONE, downstream = '', query = NONE, upstream = ''] = keys;
    const groups = this.groupsAt(keys);
    const holding = groups.filter(({ scores }) => scores.has(upstream));
    const hosts = holding.length > 0 ? holding : groups.filter(acceptsUpstreams).slice(0, 1);
    const created = (): readonly Group[] =>
      this.append(
        {
          upstreamType: value.upstreamType ?? 'FIELD_SET',
          downstreamType: value.downstreamType ?? 'FIELD',
          downstreams: [downstream],
          transformOperation: operation,
          confidenceScore: FULL_CONFIDENCE,
          ...(query === NONE ? {} : { query }),
        },
        true,
      );
    for (const { scores } of hosts.length > 0 ? hosts : created().map((group) => this.opened(group)))
      scores.set(upstream, Math.min(score, FULL_CONFIDENCE));
  }

  remove(keys: Path): void {
    const upstream = keys[3];
    for (const group of this.groupsAt(keys)) {
      if (upstream === undefined) {
        group.transient = true;
        this.steps.take(group.scores.size);
      }
      for (const name of upstream === undefined ? group.scores.keys() : [upstream]) {
        if (group.scores.has(name)) group.scores.set(name, undefined);
      }
    }
  }

  items(): Json[] {
    return this.entries.flatMap(({ stored, groups }) => {
      const changed = new Set(groups.filter(isOpen).filter(isChanged));
      if (!isJsonObject(stored) || changed.size === 0) return [stored];
      const downstreams = groups.filter((group) => !isOpen(group) || !changed.has(group)).map(({ keys }) => keys[1]);
      return [...(downstreams.length > 0 ? [{ ...stored, downstreams }] : []), ...[...changed].flatMap(entryOf)];
    });
  }

  private append(stored: Json, isNew = false): readonly Group[] {
    const groups = isJsonObject(stored) ? groupsOf(stored) : [];
    this.entries.push({ stored, groups });
    for (const group of groups) {
      if (isNew) group.transient = true;
      this.index.add(group);
    }
    return groups;
  }

  private groupsAt(keys: Path): readonly OpenGroup[] {
    return this.index.under(keys.slice(0, 3)).map((group) => this.opened(group));
  }

  private opened(group: Group): OpenGroup {
    if (isOpen(group)) return group;
    const upstreams = strings(group.entry.upstreams);
    if (!group.alone) this.steps.take(upstreams.length * STEPS_PER_COPY);
    return Object.assign(group, { scores: new Map(upstreams.map((upstream) => [upstream, scoreOf(group.entry)])) });
  }
}

function groupsOf(entry: JsonObject): Group[] {
  const text = (value: Json | undefined): string => (typeof value === 'string' ? value : NONE);
  const downstreams = strings(entry.downstreams);
  return downstreams.map((downstream) => ({
    keys: [text(entry.transformOperation), downstream, text(entry.query)],
    entry,
    alone: downstreams.length === 1,
  }));
}

function isOpen(group: Group): group is OpenGroup {
  return group.scores !== undefined;
}

/** Not an entry that shares its upstreams with other columns, says that there are none, or lists whole datasets. */
function acceptsUpstreams({ entry, alone, scores }: OpenGroup): boolean {
  return alone && scores.size > 0 && entry.upstreamType === 'FIELD_SET';
}

function isChanged(group: OpenGroup): boolean {
  const stored = new Set(strings(group.entry.upstreams));
  const upstreams = upstreamsOf(group);
  if (upstreams.length === 0) return stored.size > 0 || group.transient === true;
  const sameUpstreams = upstreams.length === stored.size && upstreams.every((upstream) => stored.has(upstream));
  return !sameUpstreams || lowestScore(group) !== scoreOf(group.entry);
}

function entryOf(group: OpenGroup): JsonObject[] {
  const upstreams = upstreamsOf(group);
  if (upstreams.length === 0) return [];
  const confidenceScore = lowestScore(group);
  const score = confidenceScore === scoreOf(group.entry) ? {} : { confidenceScore };
  return [{ ...group.entry, upstreams, downstreams: [group.keys[1]], ...score }];
}

function upstreamsOf({ scores }: OpenGroup): string[] {
  return [...scores].filter(([, score]) => score !== undefined).map(([upstream]) => upstream);
}

function lowestScore({ scores }: OpenGroup): number {
  return [...scores.values()].reduce<number>((lowest, score) => Math.min(lowest, score ?? Infinity), Infinity);
}

function scoreOf(entry: JsonObject): number {
  return typeof entry.confidenceScore === 'number' ? entry.confidenceScore : FULL_CONFIDENCE;
}

function strings(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}
