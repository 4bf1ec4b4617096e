import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { appendTo } from '#base/multimap';
import { startsWith, type Collection } from './collection.js';
import { BadPatch, type Path } from './operation.js';

const NONE = 'NONE';
const FULL_CONFIDENCE = 1;

/** What one stored entry says about one of its downstream columns. */
interface Group {
  /** Transform operation, downstream column and query. */
  readonly keys: readonly [string, string, string];
  readonly entry: JsonObject;
  /** The confidence of each upstream; `undefined` once it is removed. */
  readonly scores: Map<string, number | undefined>;
  /** Set if the entry goes when it has no upstreams. A stored one that never had any is left alone. */
  transient?: true;
}

/**
 * `fineGrainedLineages` as edges: operation, downstream, query, upstream. An entry with several downstreams stays whole
 * until an edge of it changes; then only that downstream moves to an entry of its own.
 */
export class ColumnLineage implements Collection {
  readonly depth = 4;
  private readonly entries: { readonly stored: Json; readonly groups: readonly Group[] }[] = [];
  private readonly index = new Map<string, Group[]>();

  constructor(items: readonly Json[]) {
    for (const item of items) this.append(item);
  }

  find(keys: Path): Json[] {
    return this.groupsAt(keys).flatMap(({ scores }) => {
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
    for (const { scores } of hosts.length > 0 ? hosts : created())
      scores.set(upstream, Math.min(score, FULL_CONFIDENCE));
  }

  remove(keys: Path): void {
    const upstream = keys[3];
    for (const group of this.groupsAt(keys)) {
      if (upstream === undefined) group.transient = true;
      for (const name of upstream === undefined ? group.scores.keys() : [upstream]) {
        if (group.scores.has(name)) group.scores.set(name, undefined);
      }
    }
  }

  items(): Json[] {
    return this.entries.flatMap(({ stored, groups }) => {
      const changed = groups.filter(isChanged);
      if (!isJsonObject(stored) || changed.length === 0) return [stored];
      const downstreams = groups.filter((group) => !changed.includes(group)).map(({ keys }) => keys[1]);
      return [...(downstreams.length > 0 ? [{ ...stored, downstreams }] : []), ...changed.flatMap(entryOf)];
    });
  }

  private append(stored: Json, isNew = false): readonly Group[] {
    const groups = isJsonObject(stored) ? groupsOf(stored) : [];
    this.entries.push({ stored, groups });
    for (const group of groups) {
      if (isNew) group.transient = true;
      appendTo(this.index, JSON.stringify(group.keys), group);
    }
    return groups;
  }

  private groupsAt(keys: Path): readonly Group[] {
    if (keys.length >= 3) return this.index.get(JSON.stringify(keys.slice(0, 3))) ?? [];
    return this.entries.flatMap(({ groups }) => groups.filter((group) => startsWith(group.keys, keys)));
  }
}

function groupsOf(entry: JsonObject): Group[] {
  const text = (value: Json | undefined): string => (typeof value === 'string' ? value : NONE);
  return strings(entry.downstreams).map((downstream) => ({
    keys: [text(entry.transformOperation), downstream, text(entry.query)],
    entry,
    scores: new Map(strings(entry.upstreams).map((upstream) => [upstream, scoreOf(entry)])),
  }));
}

/** Not an entry that shares its upstreams with other columns, says that there are none, or lists whole datasets. */
function acceptsUpstreams({ entry, scores }: Group): boolean {
  return strings(entry.downstreams).length === 1 && scores.size > 0 && entry.upstreamType === 'FIELD_SET';
}

function isChanged(group: Group): boolean {
  const stored = new Set(strings(group.entry.upstreams));
  const upstreams = upstreamsOf(group);
  if (upstreams.length === 0) return stored.size > 0 || group.transient === true;
  const sameUpstreams = upstreams.length === stored.size && upstreams.every((upstream) => stored.has(upstream));
  return !sameUpstreams || lowestScore(group) !== scoreOf(group.entry);
}

function entryOf(group: Group): JsonObject[] {
  const upstreams = upstreamsOf(group);
  if (upstreams.length === 0) return [];
  const confidenceScore = lowestScore(group);
  const score = confidenceScore === scoreOf(group.entry) ? {} : { confidenceScore };
  return [{ ...group.entry, upstreams, downstreams: [group.keys[1]], ...score }];
}

function upstreamsOf({ scores }: Group): string[] {
  return [...scores].filter(([, score]) => score !== undefined).map(([upstream]) => upstream);
}

function lowestScore({ scores }: Group): number {
  return [...scores.values()].reduce<number>((lowest, score) => Math.min(lowest, score ?? Infinity), Infinity);
}

function scoreOf(entry: JsonObject): number {
  return typeof entry.confidenceScore === 'number' ? entry.confidenceScore : FULL_CONFIDENCE;
}

function strings(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}
