import { useState, type ReactNode } from 'react';
import { entityTypeOf, parseUrn } from '#base/urn';
import type { Facet, FacetValue } from '#core/api';
import { useSearch } from '../api/search.js';
import { useRegistry } from '../registry/entity-registry.js';
import { usePreview } from '../registry/use-entity.js';
import { EnvironmentBadge, Step } from '../ui/preview.js';
import { Failed, FailureMark } from '../ui/states.js';
import { equalityFilter, isEqualityOn } from './filter-text.js';
import { FieldLabel, TYPE_FIELD } from './search-fields.js';
import { useSearchSelection, useToggleChoice } from './search-selection.js';

const FIRST_VALUES = 6;
const MAX_VALUES = 200;

export function FacetGroup({ facet: { field, displayName, values: given } }: { facet: Facet }): ReactNode {
  const selection = useSearchSelection();
  const toggle = useToggleChoice();
  const [all, setAll] = useState(false);
  const param = field === TYPE_FIELD ? 'type' : 'filter';
  const itemOf = (value: string): string => (param === 'type' ? value : equalityFilter(field, value));
  const isChosen = (value: string): boolean => selection[param].includes(itemOf(value));

  // A facet that is in use is counted without its own ticks, or choosing one value would hide the others.
  const type = param === 'type' ? [] : selection.type;
  const filter = selection.filter.filter((text) => !isEqualityOn(field, text));
  const enabled = all || type.length < selection.type.length || filter.length < selection.filter.length;
  const recount = useSearch(
    { q: selection.q, type, filter, facets: field, facetLimit: MAX_VALUES, limit: 0 },
    { enabled },
  );
  const values = (enabled ? recount.firstPage?.facets[0]?.values : undefined) ?? given;
  return (
    <fieldset>
      <legend>
        <FieldLabel field={field} displayName={displayName} />
      </legend>
      {values
        .filter(({ value }, at) => all || at < FIRST_VALUES || isChosen(value))
        .map((each) => (
          <label key={each.value} className="row">
            <input type="checkbox" checked={isChosen(each.value)} onChange={() => toggle(param, itemOf(each.value))} />
            <ValueName field={field} facetValue={each} />
            <span className="muted small">{each.count.toLocaleString()}</span>
          </label>
        ))}
      {enabled && recount.error && <Failed error={recount.error} retry={recount.refetch} inline />}
      {all && values.length === MAX_VALUES && <p className="muted small">These are the {MAX_VALUES} most common.</p>}
      {values.length > FIRST_VALUES && (
        <button className="link small" onClick={() => setAll(!all)}>
          {all ? 'Show fewer' : 'Show more'}
        </button>
      )}
    </fieldset>
  );
}

function ValueName({ field, facetValue: { value, name } }: { field: string; facetValue: FacetValue }): ReactNode {
  const registry = useRegistry();
  if (parseUrn(value).ok && entityTypeOf(value) !== 'dataPlatform') return <EntityValue urn={value} name={name} />;
  const text = field === TYPE_FIELD ? registry.get(value).plural : (name ?? value);
  return (
    <span className="ellipsis grow" title={text}>
      {text}
    </span>
  );
}

function EntityValue({ urn, name: given }: { urn: string; name?: string }): ReactNode {
  const { name, entityType, path, platform, environment, failure } = usePreview(urn, given);
  // Every database has a schema called `public`.
  const parent = entityType === 'container' ? (path.at(-1) ?? platform?.urn) : undefined;
  return (
    <>
      <span className="ellipsis grow" title={name}>
        <FailureMark error={failure} />
        {name}
        {parent && (
          <span className="muted">
            {' '}
            in <Step step={parent} />
          </span>
        )}
      </span>
      <EnvironmentBadge environment={environment} />
    </>
  );
}
