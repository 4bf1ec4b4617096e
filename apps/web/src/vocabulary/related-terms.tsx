import type { ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import { useRelated } from '../api/entities.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { PreviewList } from '../ui/preview.js';
import { Empty, PagedList } from '../ui/states.js';

/** How each relationship reads from the term that states it, and from the term that it names. */
const HEADINGS = new Map([
  ['IsA', { OUTGOING: 'Is a kind of', INCOMING: 'Kinds of it' }],
  ['HasA', { OUTGOING: 'Contains', INCOMING: 'Is part of' }],
  ['HasValue', { OUTGOING: 'Has the values', INCOMING: 'Is a value of' }],
  ['IsRelatedTo', { OUTGOING: 'Related to', INCOMING: 'Related to' }],
]);
const types = [...HEADINGS.keys()];

export function RelatedTerms({ entity: { urn } }: EntityProps): ReactNode {
  const lists = {
    OUTGOING: useRelated(urn, { types, direction: 'OUTGOING' }),
    INCOMING: useRelated(urn, { types, direction: 'INCOMING' }),
  };
  if (Object.values(lists).every(({ data, loadMore }) => data?.length === 0 && !loadMore))
    return <Empty title="No related terms" />;
  const related = (['OUTGOING', 'INCOMING'] as const).flatMap((direction) =>
    (lists[direction].data ?? []).map(({ type, entity }) => ({ heading: HEADINGS.get(type)?.[direction], ...entity })),
  );
  return (
    <>
      {[...groupBy(related, ({ heading }) => heading)].map(([heading, terms]) => (
        <section key={heading} className="stack tight">
          <h2 className="group-title">{heading}</h2>
          <PreviewList urns={terms.map((term) => term.urn)} />
        </section>
      ))}
      {Object.entries(lists).map(([direction, list]) => (
        // The two lists share their headings, so each adds only its state and its "Show more".
        <PagedList key={direction} pages={list} empty={null}>
          {() => null}
        </PagedList>
      ))}
    </>
  );
}
