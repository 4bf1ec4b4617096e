import type { JsonObject } from '#base/json';
import { counted } from '#base/plurals';
import { entityTypeOf } from '#base/urn';
import type { ValueChange } from '#core/api';
import { diffAspect, type Difference } from '#core/diff';
import { indented } from '../terminal/words.js';
import { differenceLines, UNKNOWN, unknownOf, type Unknown } from './change-lines.js';

const DIFFERENCES_PER_ASPECT = 20;

export interface EntityChange {
  readonly urn: string;
  readonly change: 'created' | 'changed' | 'deleted';
  readonly aspects: readonly AspectChange[];
}

interface AspectChange {
  readonly aspectName: string;
  readonly diff: readonly Difference[];
  /** Why there is no diff. */
  readonly unknown?: Unknown;
}

type Ends = { readonly previousValue?: JsonObject; readonly value?: JsonObject; readonly unknown?: Unknown };

/** Folds changes into how each entity ends up differing. What was changed and changed back does not show. */
export class NetChanges {
  /** Timeseries points that were written or deleted. */
  points = 0;
  private readonly ends = new Map<string, Map<string, Ends>>();

  add(change: ValueChange): void {
    const { kind, urn, aspectName, previousValue, value } = change;
    if (kind === 'point' || kind === 'deletePoints') this.points++;
    if (kind !== 'aspect') return;
    const aspects = this.ends.get(urn) ?? new Map<string, Ends>();
    const start: Ends = aspects.get(aspectName) ?? { previousValue };
    this.ends.set(urn, aspects.set(aspectName, { ...start, value, unknown: start.unknown ?? unknownOf(change) }));
  }

  entities(): EntityChange[] {
    return [...this.ends].flatMap(([urn, ends]) => {
      const aspects = [...ends]
        .map(([aspectName, { unknown, ...values }]) => ({
          aspectName,
          diff: unknown ? [] : diffAspect({ urn, aspectName, ...values }),
          unknown,
        }))
        .filter(({ diff, unknown }) => unknown ?? diff.length > 0);
      const key = aspects.find(
        ({ aspectName }) => aspectName.toLowerCase() === `${entityTypeOf(urn).toLowerCase()}key`,
      );
      const change =
        key === undefined || key.unknown ? 'changed' : key.diff[0]?.op === 'removed' ? 'deleted' : 'created';
      return aspects.length > 0 ? [{ urn, change, aspects }] : [];
    });
  }
}

/** A created or deleted entity is one line with the names of its aspects, unless `inFull`. */
export function entityLines({ urn, change, aspects }: EntityChange, inFull = false): string[] {
  const heading = `${change} ${urn}`;
  if (change !== 'changed' && !inFull) return [heading, `  ${aspects.map(({ aspectName }) => aspectName).join(', ')}`];
  const details = aspects.flatMap(({ aspectName, diff, unknown }) => [
    aspectName,
    ...indented(unknown ? [UNKNOWN[unknown]] : differenceLines(diff, DIFFERENCES_PER_ASPECT)),
  ]);
  return [heading, ...indented(details)];
}

export function totalsLine(entities: readonly EntityChange[], points: number): string {
  const count = (kind: EntityChange['change']): number => entities.filter(({ change }) => change === kind).length;
  const totals = `${counted(count('created'), 'entity')} created, ${count('changed')} changed, ${count('deleted')} deleted`;
  return points > 0 ? `${totals}; ${counted(points, 'timeseries point')}` : totals;
}
