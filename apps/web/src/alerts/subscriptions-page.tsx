import { useMutation } from '@tanstack/react-query';
import { Bell } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { DeliveryState, ListedSubscription } from '#core/api';
import { pages, useAddress } from '../address.js';
import { call } from '../api/http.js';
import { refreshSubscriptions, useSubscription, useSubscriptions } from '../api/subscriptions.js';
import { PageHeading } from '../ui/controls.js';
import { EntityName } from '../ui/links.js';
import { counted } from '../ui/names.js';
import { Empty, Failed, Loaded } from '../ui/states.js';
import { TableHead } from '../ui/table-head.js';
import { formatTime } from '../ui/time.js';
import { Disabled, FilterText, TestButton } from './subscription-parts.js';

const STATES = { idle: ['good', 'Up to date'], sending: ['', 'Sending'], failing: ['danger', 'Failing'] } as const;
const FORMATS = { json: 'Webhook', slack: 'Slack', teams: 'Teams' };

export default function SubscriptionsPage(): ReactNode {
  const opened = useAddress().get('name');
  return (
    <div className="stack">
      <PageHeading title="Subscriptions">What is being watched, and whether its messages arrive.</PageHeading>
      <Loaded query={useSubscriptions()}>
        {({ enabled, subscriptions }) => (
          <>
            {!enabled && <Disabled />}
            {enabled && subscriptions.length === 0 && (
              <Empty icon={Bell} title="You watch nothing yet">
                <p>Press Watch on an asset or a search.</p>
              </Empty>
            )}
            {opened && subscriptions.length > 0 && !subscriptions.some(({ name }) => name === opened) && (
              <p className="notice">You have no subscription called {opened}.</p>
            )}
            {subscriptions.map((each) => (
              <Subscription key={each.name} subscription={each} isOpen={each.name === opened} />
            ))}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Subscription({ subscription, isOpen }: { subscription: ListedSubscription; isOpen: boolean }): ReactNode {
  const { name, format, filter, creator, state, waiting, lastError, lostThrough } = subscription;
  const [tone, label] = STATES[state];
  return (
    <section className="panel padded stack tight" aria-label={name}>
      <header className="row wrap">
        <h2 className="strong">{name}</h2>
        <span className="badge">{FORMATS[format]}</span>
        <span className={`badge ${tone}`}>{label}</span>
        <span className="grow muted small">
          by <EntityName urn={creator} />
          {waiting > 0 && `, ${counted(waiting, 'delivery')} waiting`}
        </span>
        <TestButton name={name} />
        <RemoveButton name={name} />
      </header>
      <FilterText filter={filter} />
      {lastError && <p className="notice warning">Nothing is lost, and it is tried again: {lastError}</p>}
      {lostThrough && (
        <p className="notice warning">
          A forced trim took changes up to sequence {lostThrough} before they were delivered.
        </p>
      )}
      <Link className="link small" to={pages.subscriptions(isOpen ? undefined : name)} aria-expanded={isOpen}>
        {isOpen ? 'Hide deliveries' : 'Show deliveries'}
      </Link>
      {isOpen && <Deliveries name={name} />}
    </section>
  );
}

/** It asks first, since the URL cannot be read back to add it again. */
function RemoveButton({ name }: { name: string }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const removing = useMutation({
    mutationFn: () => call('DELETE /api/v1/subscriptions/:name', { name }),
    onSuccess: refreshSubscriptions,
  });
  return (
    <>
      {isAsking && (
        <button className="button destructive" disabled={removing.isPending} onClick={() => removing.mutate()}>
          Remove for good
        </button>
      )}
      <button className="button" onClick={() => setAsking(!isAsking)}>
        {isAsking ? 'Keep it' : 'Remove'}
      </button>
      {removing.error && <Failed error={removing.error} inline />}
    </>
  );
}

function Deliveries({ name }: { name: string }): ReactNode {
  return (
    <Loaded query={useSubscription(name)}>
      {({ deliveries }) =>
        deliveries.length === 0 ? (
          <p className="muted">Nothing has matched yet.</p>
        ) : (
          <table className="runs">
            <TableHead headings={['Result', 'Time', 'Id', 'Changes']} />
            <tbody>
              {deliveries.map((delivery) => (
                <tr key={delivery.id}>
                  <td>{resultOf(delivery)}</td>
                  <td className="muted nowrap">{formatTime(delivery.time)}</td>
                  <td className="muted mono small">{delivery.id}</td>
                  <td>{delivery.changes.toLocaleString()}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )
      }
    </Loaded>
  );
}

function resultOf({ state, attempts, error }: DeliveryState): string {
  if (state === 'skipped') return 'Not sent: nothing in it was news that its creator may read';
  if (state === 'delivered') return attempts > 1 ? `Delivered at attempt ${attempts}` : 'Delivered';
  return error ? `Waiting after ${counted(attempts, 'attempt')}: ${error}` : 'Waiting';
}
