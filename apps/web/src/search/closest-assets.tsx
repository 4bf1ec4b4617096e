import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { call } from '../api/http.js';
import { Loaded } from '../ui/states.js';
import { HitPreview } from './hit-preview.js';
import type { SearchSelection } from './search-selection.js';

const LIMIT = 20;

/** For a search that found nothing: its text asked as a question, under the same filters. `children` stand in if that fails too. */
export function ClosestAssets({ search, children }: { search: SearchSelection; children: ReactNode }): ReactNode {
  const { q = '', type, filter } = search;
  const isQuestion = q.trim() !== '';
  const answers = useQuery({
    queryKey: ['GET /api/v1/ask', q, type, filter],
    queryFn: ({ signal }) => call('GET /api/v1/ask', { q, type, filter, limit: LIMIT }, { signal }),
    enabled: isQuestion,
  });
  if (!isQuestion) return children;
  return (
    <Loaded query={answers}>
      {({ results, correctedText }) =>
        results.length === 0 ? (
          children
        ) : (
          <section className="stack tight" aria-label="Closest assets">
            <p className="muted">Nothing has all of these words. These assets come closest, best first.</p>
            {correctedText && <p className="muted">The spelling was corrected to “{correctedText}”.</p>}
            <div className="panel list">
              {results.map((hit) => (
                <HitPreview key={hit.urn} hit={hit} />
              ))}
            </div>
          </section>
        )
      }
    </Loaded>
  );
}
