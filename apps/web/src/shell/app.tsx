import { Compass } from 'lucide-react';
import { lazy, Suspense, useEffect, type ReactNode } from 'react';
import { Link, Route, Routes, useLocation, useNavigationType } from 'react-router';
import { SessionEnded, SIGNED_IN_PAGE, SignedInPage, SignIn } from '../account/sign-in.js';
import { useStanding } from '../account/standing.js';
import { useAddress } from '../address.js';
import { useSession } from '../api/session.js';
import { useSignInRecord } from '../api/sign-in-record.js';
import { EditNotices } from '../editing/edit-notices.js';
import { BrowsePage } from '../pages/browse-page.js';
import { EntityPage } from '../pages/entity-page.js';
import { DomainsPage, GlossaryPage } from '../pages/hierarchy-pages.js';
import { HomePage } from '../pages/home-page.js';
import { SearchPage } from '../pages/search-page.js';
import { PageHeading } from '../ui/controls.js';
import { Empty, ErrorBoundary, Loaded, Loading, OtherFailures } from '../ui/states.js';
import { BehindNotice } from './behind-notice.js';
import { Navigation } from './navigation.js';
import { SearchBox } from './search-box.js';

const CreatePage = lazy(() => import('../authoring/create-page.js'));
const TwinsPage = lazy(() => import('../authoring/twins-page.js'));
const ChecksPage = lazy(() => import('../checks/checks-page.js'));
const ModelPage = lazy(() => import('../pages/model-page.js'));
const RejectionsPage = lazy(() => import('../pages/rejections-page.js'));
const SubscriptionsPage = lazy(() => import('../alerts/subscriptions-page.js'));
const TokensPage = lazy(() => import('../account/tokens-page.js'));
const RunsPage = lazy(() => import('../pages/runs-page.js'));
const RunPage = lazy(() => import('../pages/run-page.js'));

export function App(): ReactNode {
  const session = useSession();
  const { pathname } = useLocation();
  const address = useAddress();
  const page = [pathname, address.get('urn'), address.get('id'), address.get('entity')].join(' ');
  useScrollToTop(page);
  const standing = useStanding(session.data);
  useSignInRecord(standing === 'in' ? session.data : undefined);

  if (standing === 'replaced') return null;
  if (standing === 'out' && session.data) return <SignIn session={session.data} />;
  return (
    <div className="app">
      <a className="skip-link" href="#content">
        Skip to content
      </a>
      <Navigation session={session.data} />
      <header className="top-bar">
        <SearchBox />
      </header>
      <main id="content" tabIndex={-1}>
        <BehindNotice />
        <ErrorBoundary key={page}>
          <Suspense fallback={<Loading />}>
            <Loaded query={session}>{() => <Pages />}</Loaded>
          </Suspense>
        </ErrorBoundary>
        <OtherFailures />
      </main>
      <EditNotices />
      {standing === 'ended' && session.data && <SessionEnded session={session.data} />}
    </div>
  );
}

function Pages(): ReactNode {
  return (
    <Routes>
      <Route path="/" element={<HomePage />} />
      <Route path="/ui" element={<HomePage />} />
      <Route path="/ui/search" element={<SearchPage />} />
      <Route path="/ui/browse" element={<BrowsePage />} />
      <Route path="/ui/domains" element={<DomainsPage />} />
      <Route path="/ui/glossary" element={<GlossaryPage />} />
      <Route path="/ui/entity" element={<EntityPage />} />
      <Route path="/ui/create" element={<CreatePage />} />
      <Route path="/ui/checks" element={<ChecksPage />} />
      <Route path="/ui/twins" element={<TwinsPage />} />
      <Route path="/ui/subscriptions" element={<SubscriptionsPage />} />
      <Route path="/ui/runs" element={<RunsPage />} />
      <Route path="/ui/run" element={<RunPage />} />
      <Route path="/ui/rejections" element={<RejectionsPage />} />
      <Route path="/ui/model" element={<ModelPage />} />
      <Route path="/ui/tokens" element={<TokensPage />} />
      <Route path={SIGNED_IN_PAGE} element={<SignedInPage />} />
      <Route path="*" element={<NoSuchPage />} />
    </Routes>
  );
}

function NoSuchPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Page not found" />
      <Empty icon={Compass} title="There is no page at this address">
        <Link className="link" to="/">
          Go to the home page
        </Link>
      </Empty>
    </div>
  );
}

/** Going back is left alone, so that the browser can restore the place. */
function useScrollToTop(page: string): void {
  const wentBack = String(useNavigationType()) === 'POP';
  useEffect(() => {
    if (!wentBack) scrollTo(0, 0);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- a change of tab or filter is no new page
  }, [page]);
}
