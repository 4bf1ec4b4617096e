import { Fragment, type ReactNode } from 'react';
import { isJsonObject, type Json } from '#base/json';
import { groupBy } from '#base/multimap';
import { parseUrn } from '#base/urn';
import type { ItemStatement, Place, StatedItem } from '#core/api';
import type { Editing } from '../editing/section.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { placesLabel } from '../profile/asset-names.js';
import { usePreview } from '../registry/use-entity.js';
import { EntityName } from '../ui/links.js';
import { formatTime } from '../ui/time.js';
import { isDirectlyIn, useStatedItems } from './stated-items.js';
import './sources.css';

const LEADS = { edit: 'Edited by', pipeline: 'From', script: 'Written by' };

interface Item {
  readonly name: ReactNode;
  readonly from: readonly Place[];
  readonly pathIn: (place: Place) => readonly string[];
}

interface StatedByProps extends EntityProps {
  readonly items: readonly Item[];
  /** Also shows what people have removed from this list while a source keeps sending it. */
  readonly removals?: {
    readonly places: readonly Place[];
    readonly listIn: (place: Place) => readonly string[];
    readonly editing: Editing;
  };
}

/** A line for each source of the items above it. It names the items unless it states them all. */
export function StatedBy({ entity, items, removals }: StatedByProps): ReactNode {
  const stated = useStatedItems([...items.flatMap(({ from }) => from), ...(removals?.places ?? [])]);
  const claims = items.flatMap((item) =>
    item.from.flatMap((place) =>
      (stated.around(place, item.pathIn(place))?.statedBy ?? []).map((by) => ({ item, by, place })),
    ),
  );
  return (
    <>
      {[...groupBy(claims, ({ by }) => `${by.kind} ${by.name}`)].map(([source, group]) => {
        const named = [...new Set(group.map(({ item }) => item))];
        const latest = group.map(({ by }) => by).reduce((a, b) => (b.time > a.time ? b : a));
        const names = placesLabel(
          entity,
          group.map(({ place }) => place),
        );
        return (
          <p key={source} className="stated-by" title={formatTime(latest.time)}>
            {LEADS[latest.kind]} <SourceNames of={[latest]} />
            {names && ` (${names})`}
            {named.length < items.length &&
              named.map(({ name }, at) => (
                <Fragment key={at}>
                  {at === 0 ? ': ' : ', '}
                  {name}
                </Fragment>
              ))}
          </p>
        );
      })}
      {removals?.places.flatMap((place) =>
        stated
          .at(place)
          .filter((item) => item.value === undefined && isDirectlyIn(removals.listIn(place), item))
          .map((item) => (
            <Removal key={[place.urn, ...item.path].join(' ')} place={place} item={item} editing={removals.editing} />
          )),
      )}
    </>
  );
}

export function SourceNames({ of }: { of: readonly ItemStatement[] }): ReactNode {
  return of.map(({ kind, name }, at) => (
    <Fragment key={at}>
      {at > 0 && ', '}
      {kind === 'pipeline' ? name : <EntityName urn={name} />}
    </Fragment>
  ));
}

/** A removed owner, tag, term or property goes by the entity that it names, and a link by its address. */
function identityOf(value: Json | undefined): string {
  const { owner, tag, urn, propertyUrn, url } = isJsonObject(value) ? value : {};
  return [owner, tag, urn, propertyUrn, url].find((member) => typeof member === 'string') ?? '';
}

function Removal({ place, item, editing }: { place: Place; item: StatedItem; editing: Editing }): ReactNode {
  const identity = identityOf(item.overrides?.value);
  if (!item.overrides) return null;
  const line = (name: string): ReactNode => (
    <p className="stated-by">
      <SourceNames of={item.statedBy} /> removed “{name}”, which <SourceNames of={item.overrides?.statedBy ?? []} />{' '}
      still sends.{' '}
      <button
        className="link"
        aria-label={`Put back ${name}`}
        title={editing.blocker}
        disabled={editing.blocker !== undefined}
        onClick={() =>
          editing.send(`put back “${name}”`, [{ urn: place.urn, aspectName: place.aspect, withdraws: [item.path] }])
        }
      >
        Put back
      </button>
    </p>
  );
  return parseUrn(identity).ok ? <WithName urn={identity}>{line}</WithName> : line(identity);
}

function WithName({ urn, children }: { urn: string; children: (name: string) => ReactNode }): ReactNode {
  return children(usePreview(urn).name);
}
