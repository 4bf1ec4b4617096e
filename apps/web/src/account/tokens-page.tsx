import { useMutation, useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { PersonalToken } from '#core/api';
import { call } from '../api/http.js';
import { queryClient } from '../api/query-client.js';
import { useSession } from '../api/session.js';
import { CopyButton, PageHeading } from '../ui/controls.js';
import { Empty, Failed, Loaded } from '../ui/states.js';
import { Ago, formatDate } from '../ui/time.js';

const LIFETIMES = [7, 30, 90, 365];

const refreshTokens = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ['tokens'] });

export default function TokensPage(): ReactNode {
  const { session, actor } = useSession().data ?? {};
  // While a session has ended there is no actor, and a token that was just made must stay on the page.
  const hasNone = actor !== undefined && !session;
  return (
    <div className="stack tokens">
      <PageHeading title="Personal tokens">
        For scripts, connectors and agents. A token acts as you, with the access that you had when you last signed in.
        It pauses if you do not sign in for 30 days.
      </PageHeading>
      {hasNone ? (
        <Empty icon={KeyRound} title="Personal tokens need single sign-on">
          <p>
            Without it, an operator makes tokens with <code>npx cadastre token create</code>.
          </p>
        </Empty>
      ) : (
        <Tokens />
      )}
    </div>
  );
}

function Tokens(): ReactNode {
  const listing = useQuery({ queryKey: ['tokens'], queryFn: () => call('GET /api/v1/tokens', {}) });
  const [name, setName] = useState('');
  const [days, setDays] = useState(90);
  const making = useMutation({
    mutationFn: () => call('POST /api/v1/tokens', {}, { body: { name, days } }),
    onSuccess() {
      setName('');
      return refreshTokens();
    },
    gcTime: 0,
  });
  const made = making.data;
  return (
    <>
      <form
        className="panel padded row wrap"
        onSubmit={(event) => {
          event.preventDefault();
          making.mutate();
        }}
      >
        <label className="field grow">
          What it is for
          <input required maxLength={100} value={name} onChange={({ target }) => setName(target.value)} />
        </label>
        <label className="field">
          Expires in
          <select value={days} onChange={({ target }) => setDays(Number(target.value))}>
            {LIFETIMES.map((each) => (
              <option key={each} value={each}>
                {each} days
              </option>
            ))}
          </select>
        </label>
        <button className="button primary" disabled={making.isPending}>
          Make a token
        </button>
      </form>
      {making.error && <Failed error={making.error} />}
      {made && (
        <section className="panel padded stack tight" role="status">
          <p className="strong">Copy it now. It is not shown again.</p>
          <div className="row">
            <code className="grow">{made.token}</code>
            <CopyButton label="Copy the token" text={made.token} />
          </div>
        </section>
      )}
      <Loaded query={listing}>
        {({ tokens }) =>
          tokens.length === 0 ? (
            <Empty icon={KeyRound} title="You have no tokens" />
          ) : (
            tokens.map((token) => (
              <Token
                key={token.id}
                token={token}
                now={listing.dataUpdatedAt}
                onRevoked={() => token.id === made?.id && making.reset()}
              />
            ))
          )
        }
      </Loaded>
    </>
  );
}

function Token({ token, now, onRevoked }: { token: PersonalToken; now: number; onRevoked: () => void }): ReactNode {
  const { id, name, createdAt, expiresAt, usedAt } = token;
  const [isAsking, setAsking] = useState(false);
  const revoking = useMutation({
    mutationFn: () => call('DELETE /api/v1/tokens/:id', { id }),
    onSuccess() {
      onRevoked();
      return refreshTokens();
    },
  });
  const hasExpired = expiresAt <= now;
  return (
    <section className="panel padded stack tight" aria-label={name}>
      <div className="row wrap">
        <div className="grow">
          <h2 className="strong">{name}</h2>
          <p className="muted small">
            Made <Ago time={createdAt} />,{' '}
            {usedAt === undefined ? (
              'never used'
            ) : (
              <>
                used <Ago time={usedAt} />
              </>
            )}
          </p>
        </div>
        <span className={`badge ${hasExpired ? 'danger' : ''}`}>
          {hasExpired ? 'Expired' : 'Expires'} {formatDate(expiresAt, { dateStyle: 'medium' })}
        </span>
        {isAsking && (
          <button className="button destructive" disabled={revoking.isPending} onClick={() => revoking.mutate()}>
            Revoke for good
          </button>
        )}
        <button className="button" onClick={() => setAsking(!isAsking)}>
          {isAsking ? 'Keep it' : 'Revoke'}
        </button>
      </div>
      {revoking.error && <Failed error={revoking.error} />}
    </section>
  );
}
