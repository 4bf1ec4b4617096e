import type { StoredEntity } from '#core/profile';
import { fetchBatched } from '../api/entities.js';

/** Some aspects of one name, or all, read anew for an edit that depends on them. */
export async function fetchStored(urn: string, aspects?: readonly string[]): Promise<StoredEntity> {
  const data = await fetchBatched(urn, aspects);
  return { urn, aspects: Object.fromEntries(data?.aspects.map(({ name, value }) => [name, value]) ?? []) };
}
