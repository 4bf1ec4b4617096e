import { groupBy } from '#base/multimap';
import type { AssetProfile } from '#core/api';
import type { ReadAspect } from '#core/catalog';
import type { StoredEntity } from './stated.js';

/** In the order of their URNs, since stores give aspects in any. */
export function entitiesOf(aspects: readonly ReadAspect[]): Map<string, StoredEntity> {
  const byUrn = [...groupBy(aspects, ({ urn }) => urn)].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(
    byUrn.map(([urn, own]) => [urn, { urn, aspects: Object.fromEntries(own.map((it) => [it.aspectName, it.value])) }]),
  );
}

export function versionsOf(aspects: readonly ReadAspect[]): AssetProfile['versions'] {
  const versions: AssetProfile['versions'] = {};
  for (const { urn, aspectName, version } of aspects) (versions[urn] ??= {})[aspectName] = version;
  return versions;
}
