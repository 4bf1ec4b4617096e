import { useQueries } from '@tanstack/react-query';
import { BookOpen, FolderTree, Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { BrowseGroup } from '#catalog';
import { entityTypeOf, parseUrn } from '#urn';
import { pages, useAddress } from '../address.js';
import { useRelated } from '../api/entities.js';
import { useBrowse, useRoots, useSearch } from '../api/search.js';
import { useRegistry } from '../registry/entity-registry.js';
import { previewQuery, usePreview } from '../registry/use-entity.js';
import { PageHeading } from '../ui/controls.js';
import { EntityIcon, EntityName, PlatformIcon } from '../ui/links.js';
import { counted, withoutHash } from '../ui/names.js';
import { EntityPreview, PreviewList } from '../ui/preview.js';
import { Empty, PagedList } from '../ui/states.js';

export function BrowsePage(): ReactNode {
  const path = useAddress().getAll('path');
  const browsed = useBrowse(path);
  const groups = browsed.firstPage?.groups ?? [];
  const here = path.at(-1) ?? '';
  const name = usePreview(here).name || 'Platforms';
  return (
    <div className="stack">
      <div>
        <nav className="breadcrumbs" aria-label="Path">
          {path.map((_step, length) => {
            const step = path[length - 1] ?? 'Platforms';
            return (
              <Link key={length} to={pages.browse(path.slice(0, length))}>
                {parseUrn(step).ok ? <EntityName urn={step} /> : step}
              </Link>
            );
          })}
        </nav>
        <PageHeading title={name}>
          {path.length === 0 && 'Everything in the catalog, by where it lives.'}
          {entityTypeOf(here) === 'container' && (
            <Link className="link" to={pages.entity(here)}>
              Open its profile
            </Link>
          )}
        </PageHeading>
      </div>
      {groups.length > 0 && (
        <div className="cards">
          {groups.map((group) => (
            <Group key={group.id} group={group} path={path} />
          ))}
        </div>
      )}
      <PagedList pages={browsed} empty={groups.length === 0 && <Empty icon={FolderTree} title="Nothing here yet" />}>
        {(entities) => <PreviewList urns={entities.map(({ urn }) => urn)} />}
      </PagedList>
    </div>
  );
}

function Group({ group: { id, name, count }, path }: { group: BrowseGroup; path: readonly string[] }): ReactNode {
  return (
    <Link className="panel group" to={pages.browse([...path, id])}>
      {path.length === 0 ? (
        <PlatformIcon urn={id} name={name} />
      ) : (
        <EntityIcon entityType="container" platform={path[0]} />
      )}
      <span className="grow">
        <span className="strong ellipsis" title={name}>
          {withoutHash(name)}
        </span>
        <span className="muted small">{counted(count, 'entity')}</span>
      </span>
    </Link>
  );
}

export function DomainsPage(): ReactNode {
  const undefinedDomains = useUndefinedDomains();
  return (
    <div className="stack">
      <PageHeading title="Domains">The parts of the business, and the assets that belong to each.</PageHeading>
      <PagedList
        pages={useRoots(['DOMAIN'], 'parentDomain')}
        empty={undefinedDomains.length === 0 && <Empty icon={Globe} title="No domains yet" />}
      >
        {(urns) => <Tree urns={urns} />}
      </PagedList>
      {undefinedDomains.length > 0 && (
        <section className="stack tight">
          <h2 className="section-title">In use, but not defined</h2>
          <PreviewList urns={undefinedDomains} />
        </section>
      )}
    </div>
  );
}

/** A recipe can put assets in a domain that nobody has created. */
function useUndefinedDomains(): string[] {
  const registry = useRegistry();
  const used = useSearch({ facets: 'domains', limit: 0 }).firstPage?.facets[0]?.values ?? [];
  const previews = useQueries({ queries: used.map(({ value }) => previewQuery(registry, value)) });
  return previews.flatMap(({ data }) => (data && !data.exists ? data.urn : []));
}

export function GlossaryPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Glossary">Shared definitions, and the assets that use them.</PageHeading>
      <PagedList
        pages={useRoots(['GLOSSARY_NODE', 'GLOSSARY_TERM'], 'parentNode')}
        empty={<Empty icon={BookOpen} title="No terms yet" />}
      >
        {(urns) => <Tree urns={urns} />}
      </PagedList>
    </div>
  );
}

/** The top of a hierarchy with the level below it. Deeper levels are on each entity's profile. */
function Tree({ urns }: { urns: readonly string[] }): ReactNode {
  return (
    <div className="panel list">
      {urns.map((urn) => (
        <div key={urn}>
          <EntityPreview urn={urn} />
          {entityTypeOf(urn) !== 'glossaryTerm' && <Children urn={urn} />}
        </div>
      ))}
    </div>
  );
}

function Children({ urn }: { urn: string }): ReactNode {
  return (
    <div className="branch">
      <PagedList pages={useRelated(urn, { types: ['IsPartOf'], direction: 'INCOMING' })} empty={null}>
        {(children) => children.map(({ entity }) => <EntityPreview key={entity.urn} urn={entity.urn} />)}
      </PagedList>
    </div>
  );
}
