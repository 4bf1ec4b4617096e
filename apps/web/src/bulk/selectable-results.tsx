import { useMutation } from '@tanstack/react-query';
import { ListChecks } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { LIMITS } from '#base/errors';
import type { EntitySummary, SearchHit } from '#core/api';
import { call } from '../api/http.js';
import { searchRequest, type SearchParams } from '../api/search.js';
import { Failed } from '../ui/states.js';

const BulkDialog = lazy(() => import('./bulk-dialog.js'));

/** A change is one request, and may have a proposal for each of an asset's two names. */
const MAX_SELECTED = LIMITS.proposalsPerRequest / 2;

interface SelectableResultsProps {
  readonly hits: readonly SearchHit[];
  /** The search that they are the first results of. */
  readonly search: SearchParams;
  readonly children: (hit: SearchHit) => ReactNode;
}

async function fetchAll(search: SearchParams): Promise<readonly EntitySummary[]> {
  const fetchPage = (limit: number): Promise<{ total: number; results: readonly EntitySummary[] }> =>
    call('GET /api/v1/search', searchRequest({ ...search, facets: 'none', limit }));
  const { total } = await fetchPage(0);
  if (total > MAX_SELECTED)
    throw new Error(
      `One change takes at most ${MAX_SELECTED.toLocaleString()} results, and this search has ${total.toLocaleString()}. Narrow it.`,
    );
  return (await fetchPage(MAX_SELECTED)).results;
}

/** A list of results from which the user can select some, or all on every page, to change them together. */
export function SelectableResults({ hits, search, children }: SelectableResultsProps): ReactNode {
  const [selected, setSelected] = useState<ReadonlyMap<string, EntitySummary>>();
  const [isChanging, setIsChanging] = useState(false);
  const selectingAll = useMutation({
    mutationFn: () => fetchAll(search),
    onSuccess: (results) => setSelected(new Map(results.map((result) => [result.urn, result]))),
  });
  function toggle(hit: SearchHit): void {
    const next = new Map(selected);
    if (!next.delete(hit.urn)) next.set(hit.urn, hit);
    setSelected(next);
  }
  return (
    <>
      <div className={selected ? 'row wrap selection-bar active' : 'row selection-bar'}>
        <button
          className="button small"
          aria-pressed={selected !== undefined}
          onClick={() => setSelected(selected ? undefined : new Map())}
        >
          <ListChecks size={14} />
          Select
        </button>
        {selected && (
          <>
            <button className="link small" onClick={() => selectingAll.mutate()}>
              All results
            </button>
            <button className="link small" onClick={() => setSelected(new Map())}>
              None
            </button>
            <span className="grow muted small" role="status">
              {selectingAll.isPending ? 'Selecting…' : `${selected.size.toLocaleString()} selected`}
            </span>
            <button className="button small primary" disabled={selected.size === 0} onClick={() => setIsChanging(true)}>
              Change selected…
            </button>
          </>
        )}
      </div>
      {selected && selectingAll.error && <Failed error={selectingAll.error} />}
      <div className="panel list">
        {hits.map((hit) => (
          <div key={hit.urn} className="row with-control">
            {selected && (
              <input
                type="checkbox"
                aria-label={`Select ${hit.name}`}
                checked={selected.has(hit.urn)}
                onChange={() => toggle(hit)}
              />
            )}
            {children(hit)}
          </div>
        ))}
      </div>
      <Suspense>
        {isChanging && selected && <BulkDialog results={[...selected.values()]} onClose={() => setIsChanging(false)} />}
      </Suspense>
    </>
  );
}
