import { useMutation } from '@tanstack/react-query';
import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SubscriptionFilter } from '#core/api';
import { call } from '../api/http.js';
import { EntityLink } from '../ui/links.js';
import { Empty, Failed } from '../ui/states.js';

export function Disabled(): ReactNode {
  return (
    <Empty icon={BellOff} title="This server sends no messages">
      <p>
        Start it with the hosts that it may call, such as <code>--webhook-allow hooks.slack.com</code>.
      </p>
    </Empty>
  );
}

export function TestButton({ name }: { name: string }): ReactNode {
  const testing = useMutation({ mutationFn: () => call('POST /api/v1/subscriptions/:name/test', { name }) });
  return (
    <>
      <button className="button" disabled={testing.isPending} onClick={() => testing.mutate()}>
        Send a test
      </button>
      {testing.data && (
        <span role="status" className="small">
          {testing.data.delivered ? 'The test arrived.' : `The test did not arrive: ${testing.data.error}.`}
        </span>
      )}
      {testing.error && <Failed error={testing.error} inline />}
    </>
  );
}

export function FilterText({ filter }: { filter: SubscriptionFilter }): ReactNode {
  const {
    urns = [],
    query,
    types = [],
    filters = [],
    owner,
    aspects = [],
    breaking,
    failedAssertions,
    upstream,
  } = filter;
  const kinds = [breaking && 'breaking changes', failedAssertions && 'failed assertions', ...aspects].filter(Boolean);
  const search = [query, ...types.map((type) => `type:${type}`), ...filters].filter(Boolean).join(' ');
  return (
    <div className="row wrap muted small">
      <span>
        Sends {kinds.join(', ') || 'every change'} {upstream ? 'on and above' : 'on'}
      </span>
      {urns.map((urn) => (
        <EntityLink key={urn} urn={urn} />
      ))}
      {search && <code>{search}</code>}
      {owner && (
        <>
          what is owned by <EntityLink urn={owner} />
        </>
      )}
      {urns.length === 0 && !search && !owner && 'everything'}
    </div>
  );
}
