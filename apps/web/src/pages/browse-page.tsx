import { FolderTree } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { entityTypeOf, parseUrn } from '#base/urn';
import type { BrowseGroup } from '#core/api';
import { pages, useAddress } from '../address.js';
import { useBrowse } from '../api/search.js';
import { usePreview } from '../registry/use-entity.js';
import { PageHeading } from '../ui/controls.js';
import { EntityIcon, EntityName, PlatformIcon } from '../ui/links.js';
import { counted, withoutHash } from '../ui/names.js';
import { PreviewList } from '../ui/preview.js';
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
