import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Reply } from '#core/api';
import { pages } from '../address.js';
import { useAlerts } from '../api/subscriptions.js';
import { EntityLink, EntityName } from '../ui/links.js';
import { Loaded } from '../ui/states.js';
import { Ago } from '../ui/time.js';
import { WatchButton } from './watch-button.js';

type Alert = Reply<'GET /api/v1/alerts'>['alerts'][number];

const MAX_LISTED = 3;

/** The last week's breaking changes and failed assertions, on and above what the person or their groups own. */
export default function YourAlerts({ actor }: { actor: string }): ReactNode {
  return (
    <section className="stack tight" aria-label="Your alerts">
      <div className="row">
        <h2 className="section-title grow">Your alerts</h2>
        <WatchButton choice={{ owner: actor }} label="what you own" />
      </div>
      <Loaded query={useAlerts()}>
        {({ alerts, truncated }) => (
          <div className="panel list">
            {alerts.map((alert) => (
              <AlertRow key={alert.change.sequence} alert={alert} />
            ))}
            {truncated && (
              <p className="padded muted">Only the newest changes were looked at; there may be more alerts.</p>
            )}
            {!truncated && alerts.length === 0 && (
              <p className="padded muted">Nothing broke or failed on or above what you own in the last 7 days.</p>
            )}
          </div>
        )}
      </Loaded>
    </section>
  );
}

function AlertRow({ alert: { change, asset, owned, reaches } }: { alert: Alert }): ReactNode {
  const { diff = [], failedAssertion } = change;
  const more = (items: readonly unknown[]): string =>
    items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : '';
  const breaks = diff.slice(0, MAX_LISTED).map(({ description }) => description.replaceAll('`', ''));
  return (
    <article className="padded stack tighter">
      <header className="row wrap">
        <span className="badge danger">{failedAssertion ? 'Assertion failed' : 'Breaking'}</span>
        <EntityLink urn={asset} />
        {owned && <span className="badge">Yours</span>}
        <span className="grow" />
        <Link className="muted small" to={pages.entity(asset, { tab: failedAssertion ? 'assertions' : 'history' })}>
          <EntityName urn={change.actor} />, <Ago time={change.time} />
        </Link>
      </header>
      <p>{failedAssertion ? <EntityName urn={change.urn} /> : breaks.join(', ') + more(diff)}</p>
      {reaches.length > 0 && (
        <div className="row wrap muted small">
          Upstream of your
          {reaches.slice(0, MAX_LISTED).map((urn) => (
            <EntityLink key={urn} urn={urn} />
          ))}
          {reaches.length > MAX_LISTED && ' and more'}
        </div>
      )}
    </article>
  );
}
