import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { entityTypeOf, parseUrn, partsOf } from '#base/urn';
import type { Query } from '#core/api/client';
import { pages, useAsOf } from '../address.js';
import { useRegistry } from '../registry/entity-registry.js';
import { usePreview } from '../registry/use-entity.js';
import { monogram } from './names.js';
import { hueOf } from './platform-hue.js';
import { safeUrl } from './safe-url.js';
import { FailureMark } from './states.js';

/** Text with a URL that is not safe to follow stays text. */
export function OutsideLink({
  href,
  className,
  children,
}: {
  href?: string;
  className?: string;
  children?: ReactNode;
}): ReactNode {
  const url = safeUrl(href);
  if (!url) return <span>{children}</span>;
  return (
    <a className={className ?? 'link'} href={url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Where an entity's page is, at the moment that this page shows. A table's column opens on the table's page. */
export function useEntityPage(urn: string, params: Query = {}): string {
  const asOf = useAsOf();
  const [parent = '', column] = partsOf(urn);
  if (entityTypeOf(urn) === 'schemaField' && entityTypeOf(parent) === 'dataset')
    return pages.entity(
      parent,
      params.tab === 'lineage' ? { ...params, column, asOf } : { tab: 'schema', field: column, asOf },
    );
  return pages.entity(urn, { ...params, asOf });
}

export function EntityName({ urn }: { urn: string }): ReactNode {
  const { name, failure } = usePreview(urn);
  return (
    <>
      <FailureMark error={failure} />
      {name}
    </>
  );
}

export function EntityLink({ urn, bare = false }: { urn: string; bare?: boolean }): ReactNode {
  const { icon: Icon } = useRegistry().get(entityTypeOf(urn));
  return (
    <Link className="entity-link" to={useEntityPage(urn)} title={urn}>
      {!bare && <Icon size={14} />}
      <span className="ellipsis">
        <EntityName urn={urn} />
      </span>
    </Link>
  );
}

/** A stored string: a link if it is a URN or a web address. */
export function LinkedText({ text }: { text: string }): ReactNode {
  if (parseUrn(text).ok) return <EntityLink urn={text} />;
  return /^https?:\/\/\S+$/.test(text) ? <OutsideLink href={text}>{text}</OutsideLink> : text;
}

export function EntityIcon({
  entityType,
  platform,
  size = 16,
}: {
  entityType: string;
  platform?: string;
  size?: number;
}): ReactNode {
  const { icon: Icon } = useRegistry().get(entityType);
  return (
    <span className={platform ? 'tile tinted' : 'tile'} style={platform ? hueOf(platform) : undefined}>
      <Icon size={size} />
    </span>
  );
}

export function PlatformIcon({ urn, name }: { urn: string; name: string }): ReactNode {
  return <span className="tile tinted monogram" style={hueOf(urn)} data-letters={monogram(name)} aria-hidden />;
}
