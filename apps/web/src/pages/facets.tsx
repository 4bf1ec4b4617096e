import { useState, type ReactNode } from 'react';
import { parseUrn } from '#base/urn';
import type { Facet, FacetValue } from '#core/api';
import { toggled, useAddress } from '../address.js';
import { useSearch, type SearchParams } from '../api/search.js';
import { useRegistry } from '../registry/entity-registry.js';
import { guessName } from '../ui/names.js';

const TYPE = '_entityType';
const FIRST_FACETS = new Map(
  Object.entries({
    [TYPE]: 'Type',
    platform: 'Platform',
    domains: 'Domain',
    tags: 'Tag',
    glossaryTerms: 'Term',
    owners: 'Owner',
    typeNames: 'Subtype',
    origin: 'Environment',
  }),
);
const FIRST_VALUES = 6;
const MAX_VALUES = 200;

/** The common facets, and on request all that the model has. */
export function Facets({ facets, selection }: { facets: readonly Facet[]; selection: SearchParams }): ReactNode {
  const [all, setAll] = useState(false);
  const first = [...FIRST_FACETS.keys()].flatMap((field) => facets.filter((facet) => facet.field === field));
  const others = facets.filter((facet) => !first.includes(facet));
  return (
    <aside className="facets" aria-label="Filters">
      {[...first, ...(all ? others : [])].map((facet) => (
        <FacetGroup key={facet.field} facet={facet} selection={selection} />
      ))}
      {others.length > 0 && (
        <button className="link" onClick={() => setAll(!all)}>
          {all ? 'Fewer filters' : 'More filters'}
        </button>
      )}
    </aside>
  );
}

function FacetGroup({ facet, selection }: { facet: Facet; selection: SearchParams }): ReactNode {
  const address = useAddress();
  const registry = useRegistry();
  const [all, setAll] = useState(false);
  const isType = facet.field === TYPE;
  const param = isType ? 'type' : 'filter';
  const itemOf = (value: string): string => (isType ? value : `${facet.field}:${value}`);
  const isChosen = (value: string): boolean => address.getAll(param).includes(itemOf(value));
  const values = useValues(facet, selection, all);
  const labelOf = ({ value, name }: FacetValue): string =>
    isType ? registry.get(value).plural : (name ?? (parseUrn(value).ok ? guessName(value) : value));
  return (
    <fieldset>
      <legend>{FIRST_FACETS.get(facet.field) ?? facet.displayName}</legend>
      {values
        .filter(({ value }, at) => all || at < FIRST_VALUES || isChosen(value))
        .map((each) => (
          <label key={each.value} className="row">
            <input
              type="checkbox"
              checked={isChosen(each.value)}
              onChange={() => address.replace({ [param]: toggled(address.getAll(param), itemOf(each.value)) })}
            />
            <span className="ellipsis grow">{labelOf(each)}</span>
            <span className="muted small">{each.count.toLocaleString()}</span>
          </label>
        ))}
      {all && values.length === MAX_VALUES && <p className="muted small">These are the {MAX_VALUES} most common.</p>}
      {values.length > FIRST_VALUES && (
        <button className="link small" onClick={() => setAll(!all)}>
          {all ? 'Show fewer' : 'Show more'}
        </button>
      )}
    </fieldset>
  );
}

/** A facet that is in use is counted without its own filter, or choosing one value would hide the others. */
function useValues(
  { field, values }: Facet,
  { q, type = [], filter = [] }: SearchParams,
  all: boolean,
): readonly FacetValue[] {
  const rest = { type: field === TYPE ? [] : type, filter: filter.filter((item) => !item.startsWith(`${field}:`)) };
  const enabled = all || rest.type.length < type.length || rest.filter.length < filter.length;
  const { firstPage } = useSearch({ q, ...rest, facets: field, facetLimit: MAX_VALUES, limit: 0 }, { enabled });
  return (enabled ? firstPage?.facets[0]?.values : undefined) ?? values;
}
