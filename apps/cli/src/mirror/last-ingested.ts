import { groupBy } from '#base/multimap';
import type { Pair } from './catalog-pair.js';
import { isEdit, originOf } from './origin.js';
import type { RemoteCatalog, Stored } from './remote-catalog.js';

/** As many as DataHub keeps by default. */
const MAX_VERSIONS = 20;

/**
 * For values that people have edited, the last version before their edits. What differs from it is theirs, and the rest is
 * still the connector's to change. A version that is gone, or older than the value here, is left out.
 */
export async function lastIngested(
  source: Pick<RemoteCatalog, 'aspects'>,
  type: string,
  edited: readonly Pair[],
): Promise<Map<Pair, Stored>> {
  const found = new Map<Pair, Stored>();
  for (let back = 1, open = edited; back <= MAX_VERSIONS; back++) {
    const versionOf = (pair: Pair): number => (pair.source?.version ?? 0) - back;
    open = open.filter((pair) => versionOf(pair) > 0);
    if (open.length === 0) break;
    const wanted = [...groupBy(open, ({ urn }) => urn)].map(([urn, pairs]) => ({
      urn,
      versions: Object.fromEntries(pairs.map((pair) => [pair.aspectName, versionOf(pair)])),
    }));
    const entities = await source.aspects(type, wanted);
    open = open.filter((pair) => {
      const { urn, aspectName, local } = pair;
      const aspects = entities.get(urn);
      const earlier = aspects instanceof Map ? aspects.get(aspectName) : undefined;
      if (!earlier || (local && earlier.time <= originOf(aspectName, local).time)) return false;
      if (isEdit(aspectName, earlier)) return true;
      found.set(pair, earlier);
      return false;
    });
  }
  return found;
}
