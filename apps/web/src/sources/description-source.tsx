import { useState, type ReactNode } from 'react';
import type { Place } from '#core/api';
import type { Edit } from '../editing/patches.js';
import { useEditing } from '../editing/section.js';
import { patchAt, pathIn } from '../editing/statement-edits.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { useOutdatedCovers, type Cover } from './covered-texts.js';
import { StatedBy } from './stated-by.js';
import { useStatedItems } from './stated-items.js';

interface DescriptionSourceProps extends EntityProps {
  readonly subjectName: string;
  /** Where the text that shows is stored, or would be, and in which field. */
  readonly from: readonly Place[];
  readonly field: string;
  readonly cover: Cover | undefined;
}

/** Who stated a description. If a person's stands over a source's, it offers that, plainly once the source has changed it. */
export function DescriptionSource({ entity, subjectName, from, field, cover }: DescriptionSourceProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { blocker, send } = useEditing(entity.urn);
  const stated = useStatedItems(from);
  const isOutdated = useOutdatedCovers(cover ? [cover] : []).length > 0;

  function hidden(): { text: string; isNew: boolean; edits: Edit[] } | undefined {
    const edits = from.map((place) => patchAt(place, 'remove', pathIn(place, field)));
    if (cover) return { text: cover.source.text, isNew: isOutdated, edits };
    const [place] = from;
    const { path = [], overrides } = (place && stated.around(place, pathIn(place, field))) ?? {};
    if (!place || typeof overrides?.value !== 'string' || overrides.value === '') return undefined;
    return {
      text: overrides.value,
      isNew: overrides.isNew,
      edits: [{ urn: place.urn, aspectName: place.aspect, withdraws: [path] }],
    };
  }

  const source = hidden();
  return (
    <>
      <div className="row wrap">
        <StatedBy entity={entity} items={[{ name: null, from, pathIn: (place) => pathIn(place, field) }]} />
        {source && !source.isNew && (
          <button className="link small" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
            {isOpen ? 'Hide' : 'Show'} the source's text
          </button>
        )}
      </div>
      {source && (source.isNew || isOpen) && (
        <section className={source.isNew ? 'source-says new' : 'source-says'} aria-label="The source's text">
          {source.isNew && <p className="strong">The source has said something new since this was edited.</p>}
          <blockquote tabIndex={0}>{source.text}</blockquote>
          <button
            className="button small"
            title={blocker}
            disabled={blocker !== undefined}
            onClick={() => send(`take the source's text for ${subjectName}`, source.edits)}
          >
            Take the source's text
          </button>
        </section>
      )}
    </>
  );
}
