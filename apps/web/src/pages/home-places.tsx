import { useQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { FacetValue } from '#core/api';
import { pages } from '../address.js';
import { countQuery, useBrowse } from '../api/search.js';
import { EntityIcon, PlatformIcon } from '../ui/links.js';
import { guessName } from '../ui/names.js';
import { FailureMark, Loaded } from '../ui/states.js';
import { assetsInDomain } from '../search/filter-text.js';

const MAX_PLACES = 10;

/** Counted by browse, so that each number is what its link leads to. */
export function Platforms(): ReactNode {
  const browsed = useBrowse([]);
  const platforms = browsed.firstPage?.groups.toSorted((a, b) => b.count - a.count).slice(0, MAX_PLACES);
  if (platforms?.length === 0) return null;
  return (
    <Places title="Platforms" allPage={pages.browse()}>
      <Loaded query={{ ...browsed, data: platforms }}>
        {(groups) => (
          <div className="panel list">
            {groups.map(({ id, name, count }) => (
              <Place key={id} page={pages.browse([id])} icon={<PlatformIcon urn={id} name={name} />} name={name}>
                {count.toLocaleString()}
              </Place>
            ))}
          </div>
        )}
      </Loaded>
    </Places>
  );
}

/** The most used domains. Each counts its subdomains' assets too, as its own page does. */
export function Domains({ used }: { used: readonly FacetValue[] }): ReactNode {
  const domains = used.slice(0, MAX_PLACES);
  const totals = useQueries({ queries: domains.map(({ value }) => countQuery(assetsInDomain(value))) });
  if (domains.length === 0) return null;
  const icon = <EntityIcon entityType="domain" size={14} />;
  return (
    <Places title="Domains" allPage="/ui/domains">
      <div className="panel list">
        {domains
          .map((domain, at) => ({ ...domain, total: totals[at] }))
          .sort((a, b) => (b.total?.data ?? b.count) - (a.total?.data ?? a.count))
          .map(({ value, name = guessName(value), total }) => (
            <Place key={value} page={pages.entity(value)} icon={icon} name={name}>
              {total?.data?.toLocaleString() ?? <FailureMark error={total?.error ?? undefined} />}
            </Place>
          ))}
      </div>
    </Places>
  );
}

function Places({ title, allPage, children }: { title: string; allPage: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack tight">
      <div className="row">
        <h2 className="section-title grow">{title}</h2>
        <Link className="link small" to={allPage}>
          All {title.toLowerCase()}
        </Link>
      </div>
      {children}
    </section>
  );
}

interface PlaceProps {
  readonly page: string;
  readonly icon: ReactNode;
  readonly name: string;
  /** Its count. */
  readonly children: ReactNode;
}

function Place({ page, icon, name, children }: PlaceProps): ReactNode {
  return (
    <Link className="place" to={page}>
      {icon}
      <span className="strong ellipsis grow">{name}</span>
      <span className="muted">{children}</span>
    </Link>
  );
}
