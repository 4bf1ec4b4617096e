import { quote } from '#base/errors';
import { parseStored } from '#base/json';
import { entityTypeOf } from '#base/urn';
import { located } from '#model/pdl';
import type { ModelChange } from '#model/registry';
import type { StoredAspect } from '#core/events';

/** Why stored data forbids a change to the model, with the first value that does. */
export interface Conflict {
  readonly reason: string;
  readonly example: string;
}

/** Reads stored values only if the change depends on them. Gives one conflict for each aspect that has any. */
export async function storedConflicts(
  { mustBeEmpty, mustFit }: ModelChange,
  pages: AsyncIterable<readonly StoredAspect[]>,
): Promise<Conflict[]> {
  const emptied = new Map(
    mustBeEmpty.map(({ entityName, aspectName, reason }) => [`${entityName.toLowerCase()} ${aspectName}`, reason]),
  );
  const redefined = new Map(mustFit.map((entry) => [entry.aspect.name, entry]));
  if (emptied.size + redefined.size === 0) return [];

  function conflictOf({ urn, aspectName, value }: StoredAspect): Conflict | undefined {
    const removal = emptied.get(`${entityTypeOf(urn).toLowerCase()} ${aspectName}`);
    if (removal !== undefined) return { reason: `${removal}, but values of it are stored`, example: quote(urn) };
    const target = redefined.get(aspectName);
    const [problem] = target?.aspect.check(parseStored(value)).problems ?? [];
    if (!target || !problem) return undefined;
    return {
      reason: located(target.location, `a stored value of ${aspectName} would no longer fit`),
      example: `${quote(urn)}: ${problem.path}: ${problem.message}`,
    };
  }

  const conflicts = new Map<string, Conflict>();
  for await (const page of pages) {
    for (const stored of page) {
      const conflict = conflicts.has(stored.aspectName) ? undefined : conflictOf(stored);
      if (conflict) conflicts.set(stored.aspectName, conflict);
    }
  }
  return [...conflicts.values()];
}
