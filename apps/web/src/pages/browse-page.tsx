import { FolderTree } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { decodeUrnPart, entityTypeOf } from '#base/urn';
import type { BrowseGroup } from '#core/api';
import { pages, useAddress } from '../address.js';
import { useBrowse } from '../api/search.js';
import { usePreview } from '../registry/use-entity.js';
import { PageHeading } from '../ui/controls.js';
import { EntityIcon, PlatformIcon } from '../ui/links.js';
import { counted, withoutHash } from '../ui/names.js';
import { EntityPreview, EnvironmentBadge, Step } from '../ui/preview.js';
import { Empty, FailureMark, PagedList } from '../ui/states.js';

export function BrowsePage(): ReactNode {
  const path = useAddress().getAll('path');
  const browsed = useBrowse(path);
  const groups = browsed.firstPage?.groups ?? [];
  const here = path.at(-1) ?? '';
  const name = usePreview(here).name || 'Platforms';
  const total = browsed.firstPage?.total ?? 0;
  return (
    <div className="stack">
      <div>
        <nav className="breadcrumbs" aria-label="Path">
          {path.map((_step, length) => {
            const step = path[length - 1] ?? 'Platforms';
            return (
              <Link key={length} to={pages.browse(path.slice(0, length))}>
                <Step step={step} />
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
        {(entities) => (
          <section className="stack tight">
            <h2 className="section-title">
              {counted(total, 'entity')}
              {groups.length > 0 && ' outside these folders'}
            </h2>
            <div className="panel list">
              {entities.map(({ urn, name, names }) => (
                <EntityPreview key={urn} urn={urn} name={name} names={names} />
              ))}
            </div>
          </section>
        )}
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
          {withoutHash(decodeUrnPart(name))}
        </span>
        <span className="muted small">{counted(count, 'entity')}</span>
      </span>
      {['container', 'dataFlow'].includes(entityTypeOf(id)) && <Environment urn={id} />}
    </Link>
  );
}

function Environment({ urn }: { urn: string }): ReactNode {
  const { environment, failure } = usePreview(urn);
  return failure ? <FailureMark error={failure} /> : <EnvironmentBadge environment={environment} />;
}
