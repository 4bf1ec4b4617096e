import type { EntitySummary } from '#core/api';
import { ENTITY_NAME, ENTITY_TYPE, labelOf, PLACE, PLATFORM, REMOVED, URN, type Fields } from '#core/indexing';
import { EVERYTHING } from './keys.js';
import { urnIn, type Merging } from './hits.js';
import type { Session } from './session.js';

/** With the URN, all that a summary is made of, and the place. */
export const SUMMARIZED = [ENTITY_TYPE, ENTITY_NAME, PLATFORM, 'origin', 'env', REMOVED, PLACE];

export function summaryOf(fields: Fields, asAsset = false): EntitySummary {
  const [environment] = fields.get('origin') ?? fields.get('env') ?? [];
  const first = (field: string): string => fields.get(field)?.[0] ?? '';
  return {
    urn: first(URN),
    entityType: first(ENTITY_TYPE),
    name: first(ENTITY_NAME),
    ...(fields.has(PLATFORM) && { platform: first(PLATFORM) }),
    ...(environment !== undefined && { environment }),
    ...(asAsset && { names: fields.get(URN), platforms: fields.get(PLATFORM) ?? [] }),
    ...(first(REMOVED) === 'true' && { removed: true }),
  };
}

export function summaries(session: Session, urns: readonly string[]): EntitySummary[] {
  const known = fieldsByUrn(session, urns);
  return urns.flatMap((urn) => known.get(urn) ?? []).map((fields) => summaryOf(fields));
}

/** A primary name is called what a merged search calls its asset. They come in no order. */
export function assetSummaries(session: Session, urns: readonly string[]): EntitySummary[] {
  const assets = fieldsByUrn(session, urns, 'withoutRemoved');
  const others = urns.filter((urn) => !assets.has(urn));
  return [...[...assets.values()].map((fields) => summaryOf(fields, true)), ...summaries(session, others)];
}

/** By URN, for those that exist and are in scope: what a summary shows, and the place. */
export function fieldsByUrn(session: Session, urns: readonly string[], merged?: Merging): Map<string, Fields> {
  if (urns.length === 0) return new Map();
  const documents = session.documents({ match: EVERYTHING, conditions: [urnIn(urns)], merged }, { only: SUMMARIZED });
  return new Map(documents.map((fields) => [fields.get(URN)?.[0] ?? '', fields]));
}

/** A name for each of the values that is a URN: its entity's, or failing that the end of the URN. */
export function namesByUrn(session: Session, values: readonly string[]): Map<string, string> {
  const urns = values.filter((value) => value.startsWith('urn:'));
  const known = fieldsByUrn(session, urns);
  return new Map(urns.map((urn) => [urn, nameOf(urn, known)]));
}

export function nameOf(urn: string, known: ReadonlyMap<string, Fields>): string {
  return known.get(urn)?.get(ENTITY_NAME)?.[0] ?? labelOf(urn);
}
