import type { ReactNode } from 'react';
import type { SearchHit } from '#core/api';
import { HitPreview } from './hit-preview.js';

export function SearchResults({ hits }: { hits: readonly SearchHit[] }): ReactNode {
  return (
    <div className="panel list">
      {hits.map((hit) => (
        <HitPreview key={hit.urn} hit={hit} />
      ))}
    </div>
  );
}
