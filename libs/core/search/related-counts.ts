import { URN, widened, type FieldInfo } from '#core/indexing';
import { matchingAny, narrowed, type Hits } from './hits.js';
import { urnKey } from './keys.js';
import { relatedValues } from './related-values.js';
import type { Counts, Session } from './session.js';

/** Of the values that the hits have only from elsewhere, so that a facet counts what a filter on its value finds. */
export function relatedCounts(session: Session, hits: Hits, facets: readonly FieldInfo[], total: number): Counts {
  const counts: Counts = new Map();
  for (const { name } of facets) {
    const fields = widened(name);
    const related = fields.flatMap((field) => relatedValues(session, field, { among: { hits, total } }) ?? []);
    const urns = related.flatMap((values) => [...values.keys()]);
    if (urns.length === 0) continue;
    const counted = new Map<string, number>();
    for (const document of session.documents(narrowed(hits, matchingAny(urns.map(urnKey))), { only: fields })) {
      const own = new Set(fields.flatMap((field) => document.get(field) ?? []));
      const values = (document.get(URN) ?? []).flatMap((urn) => related.flatMap((each) => each.get(urn) ?? []));
      for (const value of new Set(values)) if (!own.has(value)) counted.set(value, (counted.get(value) ?? 0) + 1);
    }
    if (counted.size > 0) counts.set(name, counted);
  }
  return counts;
}
