import type { ReactNode } from 'react';
import type { Place } from '#core/api';
import type { Editing } from '../editing/section.js';
import { Chips } from '../ui/chip.js';
import { SourceNames } from './stated-by.js';
import { useStatedItems } from './stated-items.js';

interface SourceDomainProps {
  readonly places: readonly Place[];
  readonly subjectName: string;
  readonly editing: Editing;
}

/** The domain that a source states under a person's, with the offer to take it. */
export function SourceDomain({ places, subjectName, editing: { blocker, send } }: SourceDomainProps): ReactNode {
  const stated = useStatedItems(places);
  return places.map((place) => {
    const { value, statedBy = [], isNew } = stated.around(place, ['domains'])?.overrides ?? {};
    const urns = Array.isArray(value) ? value.filter((urn) => typeof urn === 'string') : [];
    if (urns.length === 0) return null;
    // The aspect lists its domains twice, and both lists must follow.
    const withdraws = stated
      .at(place)
      .flatMap((item) => (item.statedBy.some(({ kind }) => kind === 'edit') ? [item.path] : []));
    return (
      <div key={place.urn} className={isNew ? 'source-says new' : 'source-says'}>
        <p>
          <SourceNames of={statedBy} /> {isNew ? 'has since said' : 'says'}:
        </p>
        <Chips urns={urns} />
        <button
          className="link"
          title={blocker}
          disabled={blocker !== undefined}
          onClick={() =>
            send(`take the source's domain for ${subjectName}`, [
              { urn: place.urn, aspectName: place.aspect, withdraws },
            ])
          }
        >
          Take the source's domain
        </button>
      </div>
    );
  });
}
