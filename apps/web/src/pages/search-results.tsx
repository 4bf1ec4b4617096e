import type { ReactNode } from 'react';
import type { SearchHit } from '#core/api';
import { SelectableResults } from '../bulk/selectable-results.js';
import { HitPreview } from './hit-preview.js';
import { useSearchSelection } from './search-selection.js';

export function SearchResults({ hits }: { hits: readonly SearchHit[] }): ReactNode {
  const search = useSearchSelection();
  return (
    <SelectableResults key={JSON.stringify(search)} hits={hits} search={search}>
      {(hit) => <HitPreview hit={hit} />}
    </SelectableResults>
  );
}
