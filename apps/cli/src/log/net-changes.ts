import type { JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { ValueChange } from '#core/api';
import { diffAspect, type Difference } from '#core/diff';
import { counted, indented } from '../terminal/words.js';
import { differenceLines } from './change-lines.js';

const DIFFERENCES_PER_ASPECT = 20;

export interface EntityChange {
  readonly urn: string;
  readonly change: 'created' | 'changed' | 'deleted';
  readonly aspects: readonly { readonly aspectName: string; readonly diff: readonly Difference[] }[];
}

type Ends = { readonly previousValue?: JsonObject; value?: JsonObject };

/** Folds changes into how each entity ends up differing. What was changed and changed back does not show. */
export class NetChanges {
  /** Timeseries points that were written or deleted. */
  points = 0;
  private readonly ends = new Map<string, Map<string, Ends>>();

  add({ kind, urn, aspectName, previousValue, value }: ValueChange): void {
    if (kind === 'point' || kind === 'deletePoints') this.points++;
    if (kind !== 'aspect') return;
    const aspects = this.ends.get(urn) ?? new Map<string, Ends>();
    this.ends.set(urn, aspects.set(aspectName, { ...(aspects.get(aspectName) ?? { previousValue }), value }));
  }

  entities(): EntityChange[] {
    return [...this.ends].flatMap(([urn, ends]) => {
      const aspects = [...ends]
        .map(([aspectName, values]) => ({ aspectName, diff: diffAspect({ urn, aspectName, ...values }) }))
        .filter(({ diff }) => diff.length > 0);
      const key = aspects.find(
        ({ aspectName }) => aspectName.toLowerCase() === `${entityTypeOf(urn).toLowerCase()}key`,
      );
      const change = key === undefined ? 'changed' : key.diff[0]?.op === 'removed' ? 'deleted' : 'created';
      return aspects.length > 0 ? [{ urn, change, aspects }] : [];
    });
  }
}

/** A created or deleted entity is one line with the names of its aspects, unless `inFull`. */
export function entityLines({ urn, change, aspects }: EntityChange, inFull = false): string[] {
  const heading = `${change} ${urn}`;
  if (change !== 'changed' && !inFull) return [heading, `  ${aspects.map(({ aspectName }) => aspectName).join(', ')}`];
  const details = aspects.flatMap(({ aspectName, diff }) => [
    aspectName,
    ...indented(differenceLines(diff, DIFFERENCES_PER_ASPECT)),
  ]);
  return [heading, ...indented(details)];
}

export function totalsLine(entities: readonly EntityChange[], points: number): string {
  const count = (kind: EntityChange['change']): number => entities.filter(({ change }) => change === kind).length;
  const totals = `${counted(count('created'), 'entity', 'entities')} created, ${count('changed')} changed, ${count('deleted')} deleted`;
  return points > 0 ? `${totals}; ${counted(points, 'timeseries point')}` : totals;
}
