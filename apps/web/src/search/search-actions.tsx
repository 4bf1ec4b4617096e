import type { ReactNode } from 'react';
import { useAddress } from '../address.js';
import { WatchSearch } from '../alerts/watch-button.js';
import { SheetButtons } from '../sheets/sheet-buttons.js';
import { FieldLabel } from './search-fields.js';
import { useSearchSelection } from './search-selection.js';

/** The controls beside the heading of the results. `useSearchSelection` tells them what is listed. */
export function SearchActions({ correctedText }: { correctedText?: string }): ReactNode {
  const selection = useSearchSelection();
  return (
    <div className="row wrap">
      <WatchSearch {...selection} q={correctedText ?? selection.q} />
      <SheetButtons search={{ ...selection, q: correctedText ?? selection.q }} />
      <Order />
    </div>
  );
}

function Order(): ReactNode {
  const address = useAddress();
  const sort = address.get('sort') ?? '';
  return (
    <select aria-label="Order" value={sort} onChange={({ target }) => address.push({ sort: target.value })}>
      <option value="">Best match</option>
      <option value="_entityName">Name</option>
      {!['', '_entityName'].includes(sort) && (
        <option value={sort}>
          <FieldLabel field={sort.replace(/^-/, '')} />
          {sort.startsWith('-') && ', descending'}
        </option>
      )}
    </select>
  );
}
