import { toggled, useAddress } from '../address.js';

/** What the search page lists, as `GET /api/v1/search` takes it. */
export interface SearchSelection {
  readonly q: string | undefined;
  readonly type: readonly string[];
  readonly filter: readonly string[];
}

export function useSearchSelection(): SearchSelection {
  const address = useAddress();
  return { q: address.get('q'), type: address.getAll('type'), filter: address.getAll('filter') };
}

/** Ticks or unticks a type or a filter. Each is a step in the browser's history, so Back undoes it. */
export function useToggleChoice(): (param: 'type' | 'filter', item: string) => void {
  const address = useAddress();
  return (param, item) => address.push({ [param]: toggled(address.getAll(param), item) });
}
