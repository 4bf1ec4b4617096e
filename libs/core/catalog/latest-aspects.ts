import type { AspectSpec } from '#model/registry';
import type { Principal } from '#core/access';
import type { Catalog } from './catalog.js';
import type { ReadAspect } from './read-aspect.js';

export interface WantedAspects {
  readonly urn: string;
  readonly aspects: readonly AspectSpec[];
}

/** Current values, and the newest point of a timeseries aspect. What the caller may not read is left out. */
export async function latestAspects(
  catalog: Catalog,
  principal: Principal,
  wanted: readonly WantedAspects[],
): Promise<ReadAspect[]> {
  const byUrn = new Map<string, Set<AspectSpec>>();
  for (const { urn, aspects } of wanted) {
    const known = byUrn.get(urn) ?? new Set();
    for (const aspect of aspects) known.add(aspect);
    byUrn.set(urn, known);
  }
  const pairs = [...byUrn].flatMap(([urn, aspects]) => [...aspects].map((aspect) => ({ urn, aspect })));
  const versioned = pairs.filter(({ aspect }) => !aspect.timeseries);

  const keys = new Set(versioned.map(({ urn, aspect }) => `${aspect.name} ${urn}`));
  const names = [...new Set(versioned.map(({ aspect }) => aspect.name))];
  const stored = names.length > 0 ? await catalog.aspects(principal, [...byUrn.keys()], names) : [];
  const found = stored.filter(({ urn, aspectName }) => keys.has(`${aspectName} ${urn}`));

  const series = pairs.filter(({ aspect }) => aspect.timeseries);
  const readable = new Set(
    await catalog.permitted(
      principal,
      'READ',
      series.map(({ urn }) => urn),
    ),
  );
  for (const { urn, aspect } of series) {
    if (readable.has(urn)) found.push(...(await catalog.points(principal, { urn, aspectName: aspect.name, limit: 1 })));
  }
  return found;
}
