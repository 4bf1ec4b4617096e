import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { SearchHit } from '#core/api';
import { pages } from '../address.js';
import { useSearch } from '../api/search.js';
import { counted, words } from '../ui/names.js';
import { Empty, PagedList } from '../ui/states.js';
import { HitPreview } from './hit-preview.js';

interface MatchingProps {
  readonly filter: readonly string[];
  readonly type?: string;
  readonly empty: string;
  /** A line below each result. */
  readonly detail?: (hit: SearchHit) => ReactNode;
}

/** What some filters find, by name, with a way on to the search page. */
export function Matching({ filter, type, empty, detail }: MatchingProps): ReactNode {
  const found = useSearch({ filter, type: type ? [type] : [], sort: '_entityName', facets: 'none' });
  return (
    <PagedList pages={found} empty={<Empty title={empty} />}>
      {(hits) => (
        <section className="stack tight">
          <div className="row">
            <h2 className="section-title grow">
              {counted(found.firstPage?.total ?? hits.length, words(type ?? 'entity').toLowerCase())}
            </h2>
            <Link className="link small" to={pages.search({ filter, type })}>
              Filter in search
            </Link>
          </div>
          <div className="panel list">
            {hits.map((hit) => (
              <HitPreview key={hit.urn} hit={hit}>
                {detail?.(hit)}
              </HitPreview>
            ))}
          </div>
        </section>
      )}
    </PagedList>
  );
}
