import { useQueries } from '@tanstack/react-query';
import { BookOpen, Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { entityTypeOf } from '#base/urn';
import { useRoots, useSearch } from '../api/search.js';
import { useSession } from '../api/session.js';
import { useRegistry } from '../registry/entity-registry.js';
import { previewQuery } from '../registry/use-entity.js';
import { PageHeading } from '../ui/controls.js';
import { EntityPreview } from '../ui/preview.js';
import { Empty, PagedList } from '../ui/states.js';

export function DomainsPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Domains">The parts of the business, and the assets that belong to each.</PageHeading>
      <Hierarchy
        types={['DOMAIN']}
        parentField="parentDomain"
        usedIn="domains,parentDomain"
        empty={<Empty icon={Globe} title="No domains yet" />}
      />
    </div>
  );
}

export function GlossaryPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Glossary">Shared definitions, and the assets that use them.</PageHeading>
      <Hierarchy
        types={['GLOSSARY_NODE', 'GLOSSARY_TERM']}
        parentField="parentNode"
        usedIn="parentNode"
        empty={<Empty icon={BookOpen} title="No terms yet" />}
      />
    </div>
  );
}

interface HierarchyProps {
  /** As GraphQL names them. */
  readonly types: readonly string[];
  readonly parentField: string;
  /** The search fields that refer to its members. */
  readonly usedIn: string;
  readonly empty: ReactNode;
}

function Hierarchy({ types, parentField, usedIn, empty }: HierarchyProps): ReactNode {
  const missing = useMissing(usedIn);
  const mayBeHidden = useSession().data?.auth;
  return (
    <>
      <PagedList pages={useRoots(types, parentField)} empty={missing.length === 0 && empty}>
        {(urns) => <Tree urns={urns} parentField={parentField} />}
      </PagedList>
      {missing.length > 0 && (
        <section className="stack tight">
          <h2 className="section-title">In use, but missing{mayBeHidden && ' or hidden from you'}</h2>
          <Tree urns={missing} parentField={parentField} />
        </section>
      )}
    </>
  );
}

/** A recipe can name a domain or a parent that nobody has created, and a parent can be removed before its children. */
function useMissing(facets: string): string[] {
  const registry = useRegistry();
  const { firstPage } = useSearch({ facets, facetLimit: 1000, limit: 0 });
  const used = new Set(firstPage?.facets.flatMap(({ values }) => values.map(({ value }) => value)));
  const previews = useQueries({ queries: [...used].map((urn) => previewQuery(registry, urn)) });
  return previews.flatMap(({ data }) => (data && (!data.exists || data.removed) ? data.urn : []));
}

/** The top of a hierarchy with the level below it. Deeper levels are on each entity's profile. */
function Tree({ urns, parentField }: { urns: readonly string[]; parentField: string }): ReactNode {
  return (
    <div className="panel list">
      {urns.map((urn) => (
        <div key={urn}>
          <EntityPreview urn={urn} />
          {entityTypeOf(urn) !== 'glossaryTerm' && <Children filter={`${parentField}:${urn}`} />}
        </div>
      ))}
    </div>
  );
}

function Children({ filter }: { filter: string }): ReactNode {
  return (
    <div className="branch">
      <PagedList pages={useSearch({ filter: [filter], sort: '_entityName', facets: 'none', limit: 50 })} empty={null}>
        {(children) => children.map(({ urn, name }) => <EntityPreview key={urn} urn={urn} name={name} />)}
      </PagedList>
    </div>
  );
}
