import { SearchX, X } from 'lucide-react';
import { Fragment, useEffect, type ReactNode } from 'react';
import { parseUrn } from '#base/urn';
import type { FieldMatch, SearchHit } from '#core/api';
import { toggled, useAddress } from '../address.js';
import { useSearch } from '../api/search.js';
import { useRegistry } from '../registry/entity-registry.js';
import { EntityName } from '../ui/links.js';
import { counted, words } from '../ui/names.js';
import { EntityPreview } from '../ui/preview.js';
import { Empty, PagedList } from '../ui/states.js';
import { Facets } from './facets.js';

const TOP_BAR_HEIGHT = 56;
const DESCRIPTIONS = ['description', 'editedDescription', 'definition'];
const FIELD_LABELS = new Map([
  ['fieldPaths', 'Column'],
  ['fieldDescriptions', 'Column description'],
  ['fieldTags', 'Column tag'],
  ['fieldGlossaryTerms', 'Column term'],
  ['customProperties', 'Property'],
]);

export function SearchPage(): ReactNode {
  const address = useAddress();
  const [q, sort] = [address.get('q'), address.get('sort')];
  const selection = { q, type: address.getAll('type'), filter: address.getAll('filter') };
  const found = useSearch({ ...selection, sort }, { keepPrevious: true });
  const { total, facets = [], correctedText } = found.firstPage ?? {};
  useArrowKeys();
  return (
    <div className="search-page">
      <title>{`${q ?? 'Search'} · Cadastre`}</title>
      <Facets facets={facets} selection={selection} />
      <div className="stack tight">
        <div className="row">
          <h1 className="grow ellipsis" aria-live="polite">
            {total === undefined ? 'Search' : counted(total, 'result')}
            {q && ` for “${correctedText ?? q}”`}
          </h1>
          <select
            aria-label="Order"
            value={sort ?? ''}
            onChange={({ target }) => address.replace({ sort: target.value })}
          >
            <option value="">Best match</option>
            <option value="_entityName">Name</option>
          </select>
        </div>
        {correctedText && <p className="muted">Nothing matched “{q}” as you typed it.</p>}
        <ChosenFilters />
        <PagedList
          pages={found}
          empty={
            <Empty icon={SearchX} title="Nothing matches">
              <p>Try fewer words or filters. Names, columns, descriptions, tags and owners are all searched.</p>
            </Empty>
          }
        >
          {(hits) => (
            <div className="panel list">
              {hits.map((hit) => (
                <Result key={hit.urn} hit={hit} />
              ))}
            </div>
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

function ChosenFilters(): ReactNode {
  const address = useAddress();
  const registry = useRegistry();
  const chosen = ['type', 'filter'].flatMap((param) => address.getAll(param).map((item) => ({ param, item })));
  if (chosen.length === 0) return null;
  return (
    <div className="chips">
      {chosen.map(({ param, item }) => {
        const value = item.slice(item.indexOf(':') + 1);
        return (
          <button
            key={item}
            className="chip chosen"
            title="Remove this filter"
            onClick={() => address.replace({ [param]: toggled(address.getAll(param), item) })}
          >
            {item.startsWith('-') && 'Not '}
            {param === 'type' ? registry.get(item).plural : parseUrn(value).ok ? <EntityName urn={value} /> : value}
            <X size={12} />
          </button>
        );
      })}
    </div>
  );
}

function Result({ hit: { urn, name, matches } }: { hit: SearchHit }): ReactNode {
  const inName = matches.find(({ value }) => value === name);
  const inText = matches.find(({ field }) => DESCRIPTIONS.includes(field));
  const elsewhere = inName ? [] : matches.filter(({ field }) => !DESCRIPTIONS.includes(field)).slice(0, inText ? 1 : 2);
  return (
    <EntityPreview
      urn={urn}
      name={name}
      title={inName && <Highlighted match={inName} />}
      excerpt={!inName && inText && <Highlighted match={inText} />}
    >
      {elsewhere.map((match, at) => (
        <p key={at} className="small ellipsis">
          <span className="muted">{FIELD_LABELS.get(match.field) ?? words(match.field)}: </span>
          {parseUrn(match.value).ok && match.value !== urn ? (
            <mark>
              <EntityName urn={match.value} />
            </mark>
          ) : (
            <Highlighted match={match} />
          )}
        </p>
      ))}
    </EntityPreview>
  );
}

function Highlighted({ match: { value, ranges } }: { match: FieldMatch }): ReactNode {
  return (
    <>
      {ranges.map(([start, end], at) => (
        <Fragment key={start}>
          {value.slice(ranges[at - 1]?.[1] ?? 0, start)}
          <mark>{value.slice(start, end)}</mark>
        </Fragment>
      ))}
      {value.slice(ranges.at(-1)?.[1] ?? 0)}
    </>
  );
}
