import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Facet } from '#core/api';
import { useSearch } from '../api/search.js';
import { Failed, Loading } from '../ui/states.js';
import { FacetGroup } from './facet-group.js';
import { partsOfFilter } from './filter-text.js';
import { PROPERTY_PREFIX, propertyField, TYPE_FIELD } from './search-fields.js';
import { useSearchSelection } from './search-selection.js';

const FIRST_FIELDS = [TYPE_FIELD, 'platform', 'domains', 'tags', 'glossaryTerms', 'owners', 'typeNames', 'origin'];
const ON_REQUEST = ['dataProduct', 'hasFailingAssertions'];
const MAX_PROPERTIES = 50;

/** The common facets and those in use, and on request all others. On a narrow screen they open from a button. */
export function Facets({ facets }: { facets: readonly Facet[] }): ReactNode {
  const [all, setAll] = useState(false);
  const [open, setOpen] = useState(false);
  const inUse = useSearchSelection().filter.map((text) => partsOfFilter(text).field);
  if (facets.length === 0) return null;
  const common = FIRST_FIELDS.flatMap((field) => facets.filter((facet) => facet.field === field));
  const others = facets
    .filter((facet) => !common.includes(facet))
    .filter(({ field }) => all || field.startsWith(PROPERTY_PREFIX) || inUse.includes(field));
  return (
    <aside className="facets" aria-label="Filters">
      <button className="button fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight size={14} />
        Filters
      </button>
      <div className="facet-list">
        {[...common, ...others].map((facet) => (
          <FacetGroup key={facet.field} facet={facet} />
        ))}
        {all && <RequestedFacets shown={facets} />}
        <button className="link" onClick={() => setAll(!all)}>
          {all ? 'Fewer filters' : 'More filters'}
        </button>
      </div>
    </aside>
  );
}

/** What the server counts only when asked: fields that take a join, and properties that are not set to show in filters. */
function RequestedFacets({ shown }: { shown: readonly Facet[] }): ReactNode {
  const { q, type, filter } = useSearchSelection();
  const defined = useSearch({
    type: ['structuredProperty'],
    sort: '_entityName',
    facets: 'none',
    limit: MAX_PROPERTIES,
  });
  const fields = [...ON_REQUEST, ...(defined.data ?? []).map(({ urn }) => propertyField(urn))].filter(
    (field) => !shown.some((facet) => facet.field === field),
  );
  const counted = useSearch(
    { q, type, filter, facets: fields.join(), limit: 0 },
    { enabled: defined.data !== undefined && fields.length > 0, keepPrevious: true },
  );
  const failed = [defined, counted].find(({ error }) => error);
  if (failed?.error) return <Failed error={failed.error} retry={failed.refetch} inline />;
  if (!defined.data || (counted.isFetching && !counted.firstPage)) return <Loading />;
  return (
    <>
      {counted.firstPage?.facets.map((facet) => (
        <FacetGroup key={facet.field} facet={facet} />
      ))}
      {defined.loadMore && (
        <button className="link" onClick={defined.loadMore}>
          More properties
        </button>
      )}
    </>
  );
}
