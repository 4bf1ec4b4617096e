import { SearchX } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'react-router';
import { pages, useAddress } from '../address.js';
import { useSearch } from '../api/search.js';
import { SelectableResults } from '../bulk/selectable-results.js';
import { ChosenFilters } from '../search/chosen-filters.js';
import { ClosestAssets } from '../search/closest-assets.js';
import { Facets } from '../search/facets.js';
import { HitPreview } from '../search/hit-preview.js';
import { SearchActions } from '../search/search-actions.js';
import { useSearchSelection } from '../search/search-selection.js';
import { counted } from '../ui/names.js';
import { Empty, PagedList } from '../ui/states.js';

const TOP_BAR_HEIGHT = 56;

export function SearchPage(): ReactNode {
  const selection = useSearchSelection();
  const { q } = selection;
  const sort = useAddress().get('sort');
  const found = useSearch({ ...selection, sort }, { keepPrevious: true });
  const { total, facets = [] } = found.firstPage ?? {};
  const { correctedText, warnings = [] } = (found.isOutdated ? undefined : found.firstPage) ?? {};
  useArrowKeys();
  return (
    <div className="search-page" aria-busy={found.isOutdated}>
      <title>{`${q ?? 'Search'} · Cadastre`}</title>
      <Facets facets={facets} />
      <div className="stack tight">
        <div className="row wrap">
          <h1 className="grow ellipsis" aria-live="polite">
            {total === undefined || found.isOutdated ? 'Search' : counted(total, 'result')}
            {q && ` for “${correctedText ?? q}”`}
          </h1>
          <SearchActions correctedText={correctedText} />
        </div>
        {correctedText && <p className="muted">Nothing matched “{q}” as you typed it.</p>}
        {warnings.map((warning) => (
          <p key={warning} className="muted">
            {warning}
          </p>
        ))}
        <ChosenFilters facets={facets} />
        <PagedList
          pages={found}
          empty={
            <ClosestAssets search={selection}>
              <Empty icon={SearchX} title="Nothing matches">
                <p>Try fewer words or filters. Names, columns, descriptions, tags and owners are all searched.</p>
                {q && selection.type.length + selection.filter.length > 0 && (
                  <Link className="link" to={pages.search({ q })}>
                    Search without the filters
                  </Link>
                )}
              </Empty>
            </ClosestAssets>
          }
        >
          {(hits) => (
            <SelectableResults key={JSON.stringify(selection)} hits={hits} search={selection}>
              {(hit) => <HitPreview hit={hit} />}
            </SelectableResults>
          )}
        </PagedList>
      </div>
    </div>
  );
}

/** The arrow keys, or j and k, move the focus through the results, from the first that is in view. */
function useArrowKeys(): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const step = ['ArrowDown', 'j'].includes(event.key) ? 1 : ['ArrowUp', 'k'].includes(event.key) ? -1 : 0;
      const isTyping = event.target instanceof Element && event.target.matches('input:not([type=checkbox]), select');
      if (step === 0 || isTyping || event.ctrlKey || event.metaKey) return;
      const links = [...document.querySelectorAll<HTMLElement>('.preview-name')];
      event.preventDefault();
      const at = links.findIndex((link) => link === document.activeElement);
      const next = at < 0 ? links.find((link) => link.getBoundingClientRect().top > TOP_BAR_HEIGHT) : links[at + step];
      next?.focus();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
