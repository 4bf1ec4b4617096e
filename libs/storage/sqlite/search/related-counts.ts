import { decodeFields, URN, widened, type FieldInfo } from '#core/indexing';
import type { Counts } from './facets.js';
import { intersection, matchingAny } from './hits.js';
import { urnKey } from './keys.js';
import { relatedValues } from './related-values.js';
import { FIELDS, type Hits, type Session } from './session.js';

/** Adds the values that the hits have from elsewhere, so that a facet counts what a filter on its value finds. */
export function addRelatedCounts(
  session: Session,
  hits: Hits,
  facets: readonly FieldInfo[],
  { total, counts }: { total: number; counts: Counts },
): void {
  for (const { name } of facets) {
    const fields = widened(name);
    const related = fields.flatMap((field) => relatedValues(session, field, { among: { hits, total } }) ?? []);
    const urns = related.flatMap((values) => [...values.keys()]);
    const counted = counts.get(name);
    if (urns.length === 0 || !counted) continue;
    const having = session.select(FIELDS, { ...hits, ...intersection([matchingAny(urns.map(urnKey)), hits]) });
    for (const document of session.column<string>(having).map(decodeFields)) {
      const own = new Set(fields.flatMap((field) => document.get(field) ?? []));
      const values = (document.get(URN) ?? []).flatMap((urn) => related.flatMap((each) => each.get(urn) ?? []));
      for (const value of new Set(values)) if (!own.has(value)) counted.set(value, (counted.get(value) ?? 0) + 1);
    }
  }
}
