import { ArrowRight, Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import { useRelated, type Related, type Relation } from '../api/entities.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { words } from '../ui/names.js';
import { PreviewList } from '../ui/preview.js';
import { Empty, PagedList } from '../ui/states.js';

const urnsOf = (related: readonly Related[]): string[] => related.map(({ entity }) => entity.urn);

export function RelatedEntities({
  urn,
  relation,
  empty,
  byType,
}: {
  urn: string;
  relation: Relation;
  empty: string;
  byType?: boolean;
}): ReactNode {
  return (
    <PagedList pages={useRelated(urn, relation)} empty={<Empty title={empty} />}>
      {(related) =>
        byType ? <ByType related={related} heading={(name) => name} /> : <PreviewList urns={urnsOf(related)} />
      }
    </PagedList>
  );
}

/** The side panel has these. */
const SHOWN_BESIDE = new Set(['OwnedBy', 'ownershipType', 'TaggedWith', 'TermedWith']);

/** Every relationship, in both directions. */
export function Relationships({ entity: { urn } }: EntityProps): ReactNode {
  const all = useRelated(urn, { direction: 'OUTGOING' });
  const outgoing = { ...all, data: all.data?.filter(({ type }) => !SHOWN_BESIDE.has(type)) };
  const incoming = useRelated(urn, { direction: 'INCOMING' });
  if ([outgoing, incoming].every(({ data, loadMore }) => data?.length === 0 && !loadMore))
    return <Empty icon={Link2} title="No relationships" />;
  const self = <span className="muted">this entity</span>;
  const arrow = <ArrowRight size={13} className="muted" />;
  return (
    <>
      <PagedList pages={outgoing} empty={null}>
        {(related) => <ByType related={related} heading={(name) => name} />}
      </PagedList>
      <PagedList pages={incoming} empty={null}>
        {(related) => (
          <ByType
            related={related}
            heading={(name) => (
              <>
                {name} {arrow} {self}
              </>
            )}
          />
        )}
      </PagedList>
    </>
  );
}

function ByType({
  related,
  heading,
}: {
  related: readonly Related[];
  heading: (name: string) => ReactNode;
}): ReactNode {
  return [...groupBy(related, ({ type }) => type)]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([type, group]) => (
      <section className="stack tight" key={type}>
        <h2 className="group-title row">{heading(words(type))}</h2>
        <PreviewList urns={urnsOf(group)} />
      </section>
    ));
}
