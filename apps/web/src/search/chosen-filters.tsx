import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { parseUrn } from '#base/urn';
import type { Facet } from '#core/api';
import { useAddress } from '../address.js';
import { useRegistry } from '../registry/entity-registry.js';
import { EntityName } from '../ui/links.js';
import { partsOfFilter } from './filter-text.js';
import { FieldLabel, TYPE_FIELD } from './search-fields.js';
import { useSearchSelection, useToggleChoice } from './search-selection.js';

export function ChosenFilters({ facets }: { facets: readonly Facet[] }): ReactNode {
  const address = useAddress();
  const registry = useRegistry();
  const { type, filter } = useSearchSelection();
  const toggle = useToggleChoice();
  if (type.length + filter.length === 0) return null;
  return (
    <div className="chips" role="group" aria-label="Chosen filters">
      {type.map((name) => (
        <Chosen key={name} remove={() => toggle('type', name)}>
          Type: {registry.get(name).plural}
        </Chosen>
      ))}
      {filter.map((text) => (
        <Chosen key={text} remove={() => toggle('filter', text)}>
          <FilterInWords text={text} facets={facets} />
        </Chosen>
      ))}
      {type.length + filter.length > 1 && (
        <button className="link small" onClick={() => address.push({ type: undefined, filter: undefined })}>
          Clear all
        </button>
      )}
    </div>
  );
}

function Chosen({ remove, children }: { remove: () => void; children: ReactNode }): ReactNode {
  return (
    <button className="chip chosen" title="Remove this filter" onClick={remove}>
      <span className="ellipsis">{children}</span>
      <X size={12} />
    </button>
  );
}

function FilterInWords({ text, facets }: { text: string; facets: readonly Facet[] }): ReactNode {
  const registry = useRegistry();
  const { negated, field, relation, value } = partsOfFilter(text);
  return (
    <>
      {negated && 'Not '}
      <FieldLabel field={field} displayName={facets.find((facet) => facet.field === field)?.displayName} />
      {relation ? ` ${relation} ` : ': '}
      {parseUrn(value).ok ? <EntityName urn={value} /> : field === TYPE_FIELD ? registry.get(value).plural : value}
    </>
  );
}
