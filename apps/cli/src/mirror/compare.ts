import { isFailure } from '#base/errors';
import type { CatalogPair, Pair, PairedEntity } from './catalog-pair.js';
import { hasAspect, type Scope, type TypeScope } from './scope.js';
import { countUnknown } from './tally.js';
import { walkUrns } from './urn-walk.js';
import { verdictOn } from './verdict.js';

export interface Difference {
  readonly kind: 'missing' | 'olderHere' | 'newerHere' | 'onlyHere' | 'unreadable';
  readonly urn: string;
  /** Absent if it is about the whole entity. */
  readonly aspectName?: string;
  /** Of a point. */
  readonly timestampMillis?: number;
  /** The first field that differs, or why it cannot be read. */
  readonly detail?: string;
}

/** For a timeseries aspect these count points. */
export interface Parity {
  readonly entityType: string;
  readonly aspectName: string;
  equal: number;
  differ: number;
  missing: number;
  onlyHere: number;
}

export interface Outcome {
  readonly parity: Parity[];
  readonly equal: number;
  readonly differences: number;
  /** Values that only this catalog has because it added them itself. They are no difference. */
  readonly supplied: number;
  readonly unknown: Record<string, number>;
}

export interface CompareOptions {
  readonly onDifference: (difference: Difference) => Promise<void>;
  readonly onProgress: (type: string, done: number, total: number) => void;
}

const NOT_GIVEN = 'the source lists it, but does not give it: it may just have been deleted';
const COLUMNS = { missing: 'missing', olderHere: 'differ', newerHere: 'differ', onlyHere: 'onlyHere' } as const;

/** Reads every value of both catalogs. It keeps only counts, and hands over each difference as it is found. */
export class Comparison {
  private readonly rows = new Map<string, Parity>();
  private readonly totals = { equal: 0, differences: 0, supplied: 0, unknown: {} };

  constructor(
    private readonly sides: CatalogPair,
    private readonly options: CompareOptions,
  ) {}

  async run({ types }: Scope): Promise<Outcome> {
    const { sides } = this;
    for (const type of types) {
      if (type.source) {
        for await (const { urns, after, total } of walkUrns(sides.source, type.name)) {
          for (const entity of await sides.entities(type, urns))
            await this.compareEntity(
              type,
              entity.isAtSource ? entity : { ...entity, fault: entity.fault ?? NOT_GIVEN },
            );
          if (!type.local) countUnknown(this.totals, type.name, urns.length);
          this.options.onProgress(type.name, after.offset, total);
        }
      }
      for await (const entities of sides.onlyHere(type))
        for (const entity of entities) await this.compareEntity(type, entity);
    }
    const parity = [...this.rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
    return { ...this.totals, parity };
  }

  private async compareEntity(type: TypeScope, { urn, fault, aspects, newestPoints }: PairedEntity): Promise<void> {
    if (fault !== undefined) return this.report({ kind: 'unreadable', urn, detail: fault });
    for (const { aspectName } of [...aspects, ...newestPoints])
      if (type.local && !hasAspect(type.local, aspectName)) countUnknown(this.totals, `${type.name}.${aspectName}`, 1);
    for (const pair of aspects) await this.comparePair(type.name, pair);
    for (const newest of newestPoints) {
      try {
        for await (const pair of this.sides.points(type.name, newest))
          await this.comparePair(type.name, pair, Number((pair.source ?? pair.local)?.value.timestampMillis));
      } catch (error) {
        if (!isFailure(error, 'invalid')) throw error;
        await this.report({ kind: 'unreadable', urn, aspectName: newest.aspectName, detail: error.message });
      }
    }
  }

  private async comparePair(entityType: string, pair: Pair, timestampMillis?: number): Promise<void> {
    const { urn, aspectName } = pair;
    const verdict = verdictOn(pair);
    const { kind } = verdict;
    if (kind === 'supplied' || kind === 'equal') this.totals[kind]++;
    if (kind === 'supplied') return;
    const key = `${entityType} ${aspectName}`;
    const row = this.rows.get(key) ?? { entityType, aspectName, equal: 0, differ: 0, missing: 0, onlyHere: 0 };
    this.rows.set(key, row);
    row[kind === 'equal' ? kind : COLUMNS[kind]]++;
    if (kind === 'equal') return;
    await this.report({ kind, urn, aspectName, timestampMillis, detail: 'path' in verdict ? verdict.path : undefined });
  }

  private report(difference: Difference): Promise<void> {
    this.totals.differences++;
    return this.options.onDifference(difference);
  }
}
