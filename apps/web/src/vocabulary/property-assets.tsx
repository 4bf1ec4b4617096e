import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { parseUrn } from '#base/urn';
import type { SearchHit } from '#core/api';
import { pages } from '../address.js';
import { useSearch } from '../api/search.js';
import { equalityFilter } from '../search/filter-text.js';
import { Matching } from '../search/matching.js';
import { propertyField } from '../search/search-fields.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { EntityName, LinkedText } from '../ui/links.js';
import { Loaded } from '../ui/states.js';
import { useAssetPreview } from '../registry/use-asset-preview.js';

const MAX_VALUES = 12;

export function PropertyAssets({ entity: { urn } }: EntityProps): ReactNode {
  const field = propertyField(urn);
  return (
    <>
      <CommonValues field={field} />
      <Matching
        filter={[`${field}:*`]}
        empty="Nothing has this property"
        detail={(hit) => <Values hit={hit} property={urn} />}
      />
    </>
  );
}

function CommonValues({ field }: { field: string }): ReactNode {
  const counted = useSearch({ facets: field, facetLimit: MAX_VALUES, limit: 0 });
  const values = counted.firstPage && (counted.firstPage.facets[0]?.values ?? []);
  if (values?.length === 0) return null;
  return (
    <section className="stack tight">
      <h2 className="section-title">Most common values</h2>
      <Loaded query={{ ...counted, data: values }} inline>
        {(common) => (
          <div className="chips">
            {common.map(({ value, count }) => (
              <span key={value} className="chip">
                <Link to={pages.search({ filter: equalityFilter(field, value) })}>
                  <span className="ellipsis">{parseUrn(value).ok ? <EntityName urn={value} /> : value}</span>{' '}
                  <span className="muted">{count.toLocaleString()}</span>
                </Link>
              </span>
            ))}
          </div>
        )}
      </Loaded>
    </section>
  );
}

function Values({ hit, property }: { hit: SearchHit; property: string }): ReactNode {
  const assigned = useAssetPreview(hit.urn, hit.names).structuredProperties.filter(({ urn }) => urn === property);
  const values = [...new Set(assigned.flatMap((each) => each.values.map(String)))];
  if (values.length === 0) return null;
  return (
    <div className="chips small preview-detail">
      <span className="muted">{values.length === 1 ? 'Value' : 'Values'}</span>
      {values.map((value) => (
        <span key={value} className="badge value">
          <LinkedText text={value} />
        </span>
      ))}
    </div>
  );
}
