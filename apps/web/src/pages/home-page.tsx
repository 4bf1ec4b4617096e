import { Sprout } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { FacetValue, SearchPage } from '#core/api';
import { pages } from '../address.js';
import { useSearch } from '../api/search.js';
import { useSession } from '../api/session.js';
import { useRegistry } from '../registry/entity-registry.js';
import { PageHeading } from '../ui/controls.js';
import { counted } from '../ui/names.js';
import { Empty, Loaded, Loading } from '../ui/states.js';
import { Domains, Platforms } from './home-places.js';

const YourAlerts = lazy(() => import('../alerts/your-alerts.js'));
const LiveFeed = lazy(() => import('../history/live-feed.js'));

const FIRST_TYPES = ['dataset', 'dashboard', 'chart', 'dataFlow', 'dataJob', 'glossaryTerm'];
const SHOWN_TYPES = 6;

export function HomePage(): ReactNode {
  const everything = useSearch({ facets: '_entityType,domains', limit: 0 });
  const { auth, actor } = useSession().data ?? {};
  const valuesOf = (page: SearchPage, field: string): readonly FacetValue[] =>
    page.facets.find((facet) => facet.field === field)?.values ?? [];
  return (
    <Loaded query={{ ...everything, data: everything.firstPage }}>
      {(page) => (
        <div className="stack">
          <PageHeading title="Catalog">
            {page.total > 0 && `${counted(page.total, 'entity')}, each with its whole history.`}
          </PageHeading>
          {valuesOf(page, '_entityType').every(({ value }) => value === 'corpuser') ? (
            <HowToFill />
          ) : (
            <Counts types={valuesOf(page, '_entityType')} />
          )}
          <Suspense>{auth && actor && <YourAlerts actor={actor} />}</Suspense>
          <div className="home">
            <Suspense fallback={<Loading />}>
              <LiveFeed />
            </Suspense>
            <div className="stack">
              <Platforms />
              <Domains used={valuesOf(page, 'domains')} />
            </div>
          </div>
        </div>
      )}
    </Loaded>
  );
}

function Counts({ types }: { types: readonly FacetValue[] }): ReactNode {
  const registry = useRegistry();
  const rank = ({ value }: FacetValue): number =>
    FIRST_TYPES.includes(value) ? FIRST_TYPES.indexOf(value) : FIRST_TYPES.length;
  return (
    <div className="counts">
      {types
        .toSorted((a, b) => rank(a) - rank(b))
        .slice(0, SHOWN_TYPES)
        .map(({ value, count }) => {
          const { icon: Icon, plural } = registry.get(value);
          return (
            <Link key={value} className="panel count" to={pages.search({ type: value })}>
              <span className="row muted">
                <Icon size={15} />
                <span className="ellipsis">{plural}</span>
              </span>
              <strong>{count.toLocaleString()}</strong>
            </Link>
          );
        })}
    </div>
  );
}

/** Users alone do not count, since signing in makes one. */
function HowToFill(): ReactNode {
  return (
    <Empty icon={Sprout} title="The catalog is empty">
      <p>Point any DataHub connector at this server, in the sink of its recipe:</p>
      <pre className="code">{`sink:\n  type: datahub-rest\n  config:\n    server: ${location.origin}`}</pre>
      <p>Or load a file that a connector wrote:</p>
      <pre className="code">{`npx cadastre ingest metadata.json --server ${location.origin}`}</pre>
      <p>
        To look around first, start a server with <code>npx cadastre serve --demo</code>.
      </p>
    </Empty>
  );
}
