import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '../address.js';
import { useRelated, type Related, type Relation } from '../api/entities.js';
import { useSearch } from '../api/search.js';
import { groupBy } from '../group-by.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { LinkedText } from '../ui/links.js';
import { counted, words } from '../ui/names.js';
import { PreviewList } from '../ui/preview.js';
import { Empty, PagedList } from '../ui/states.js';

const NOTHING = <Empty title="Nothing here yet" />;

export function CodePanel({ entity: { code } }: EntityProps): ReactNode {
  if (!code) return NOTHING;
  return (
    <section className="panel">
      <h2 className="panel-title">{code.language}</h2>
      <pre className="code flush">{code.text}</pre>
    </section>
  );
}

export function Properties({ entity: { properties } }: EntityProps): ReactNode {
  const entries = Object.entries(properties).sort(([a], [b]) => a.localeCompare(b));
  if (entries.length === 0) return NOTHING;
  return (
    <dl className="panel fields">
      {entries.map(([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>
            <LinkedText text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Matching({ filter }: { filter: string }): ReactNode {
  const found = useSearch({ filter: [filter], sort: '_entityName', facets: 'none' });
  return (
    <PagedList pages={found} empty={NOTHING}>
      {(hits) => (
        <section className="stack tight">
          <div className="row">
            <h2 className="section-title grow">{counted(found.firstPage?.total ?? 0, 'entity')}</h2>
            <Link className="link" to={pages.search({ filter })}>
              Filter in search
            </Link>
          </div>
          <PreviewList urns={hits.map(({ urn }) => urn)} />
        </section>
      )}
    </PagedList>
  );
}

export function RelatedEntities({ urn, relation }: { urn: string; relation: Relation }): ReactNode {
  const byType = (related: readonly Related[]): ReactNode => {
    const groups = [...groupBy(related, ({ type }) => type)].sort(([a], [b]) => a.localeCompare(b));
    return groups.map(([type, group]) => (
      <section className="stack tight" key={type}>
        {(groups.length > 1 || !relation.types) && <h3>{words(type)}</h3>}
        <PreviewList urns={group.map(({ entity }) => entity.urn)} />
      </section>
    ));
  };
  return (
    <PagedList pages={useRelated(urn, relation)} empty={relation.types ? NOTHING : <p className="muted">None.</p>}>
      {byType}
    </PagedList>
  );
}

export function Relationships({ entity: { urn } }: EntityProps): ReactNode {
  return (
    <>
      <h2 className="section-title">From this entity</h2>
      <RelatedEntities urn={urn} relation={{ direction: 'OUTGOING' }} />
      <h2 className="section-title">To this entity</h2>
      <RelatedEntities urn={urn} relation={{ direction: 'INCOMING' }} />
    </>
  );
}
