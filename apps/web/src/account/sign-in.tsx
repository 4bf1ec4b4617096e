import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { withQuery } from '../address.js';
import { storeToken } from '../api/http.js';
import type { Session } from '../api/session.js';
import logo from '../shell/logo.svg';
import { PageHeading } from '../ui/controls.js';
import { Failed } from '../ui/states.js';
import { wasSignedOut } from './other-tabs.js';
import { signInWith, signOut } from './standing.js';

export const SIGNED_IN_PAGE = '/ui/signed-in';

export function SignIn({ session }: { session: Session }): ReactNode {
  const { pathname, search, hash } = useLocation();
  return (
    <main className="sign-in">
      <div className="panel stack">
        <img src={logo} alt="" width={36} height={36} />
        <PageHeading title="Sign in" />
        <Ways session={session} returnTo={pathname + search + hash} />
      </div>
    </main>
  );
}

/** Covers the page and leaves it as it is. The provider is visited in another tab, so that no form here is lost. */
export function SessionEnded({ session }: { session: Session }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const leaving = useMutation({ mutationFn: signOut });
  return (
    <dialog
      ref={dialog}
      className="sign-in"
      aria-label="Your session has ended"
      closedby="none"
      onClose={({ currentTarget }) => currentTarget.showModal()}
    >
      <div className="panel stack">
        <img src={logo} alt="" width={36} height={36} />
        <header className="page-heading">
          <h1>Your session has ended</h1>
          <p className="muted">Sign in again to go on. What you have typed is still here.</p>
        </header>
        <Ways session={session} returnTo={SIGNED_IN_PAGE} target="_blank" />
        {leaving.error && <Failed error={leaving.error} />}
        <button className="link small" onClick={() => leaving.mutate(session)}>
          Discard my edits and sign out
        </button>
      </div>
    </dialog>
  );
}

/** Where that other tab arrives. By then it has told the first. */
export function SignedInPage(): ReactNode {
  useEffect(() => {
    const timer = setTimeout(close);
    return () => clearTimeout(timer);
  }, []);
  return (
    <PageHeading title="You are signed in">
      Close this tab, or{' '}
      <Link className="link" to="/">
        go to the home page
      </Link>
      .
    </PageHeading>
  );
}

function Ways({
  session: { signOn },
  returnTo,
  target,
}: {
  session: Session;
  returnTo: string;
  target?: string;
}): ReactNode {
  if (!signOn) return <TokenForm isOnlyWay />;
  const href = withQuery(signOn.url, { return: returnTo, prompt: wasSignedOut() ? 'login' : undefined });
  return (
    <>
      {/* A stored token would be sent in place of the new session. */}
      <a className="button primary" href={href} target={target} onClick={() => storeToken(undefined)}>
        Sign in with {signOn.label ?? 'single sign-on'}
      </a>
      <details>
        <summary className="muted small">Use a token</summary>
        <TokenForm isOnlyWay={false} />
      </details>
    </>
  );
}

function TokenForm({ isOnlyWay }: { isOnlyWay: boolean }): ReactNode {
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationFn: signInWith });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate(token.trim());
      }}
    >
      <p className="muted">
        Paste a token made with <code>npx cadastre token create</code>. It is kept in this browser until you sign out.
      </p>
      <label className="field">
        Token
        <input
          type="password"
          autoComplete="off"
          autoFocus={isOnlyWay}
          required
          value={token}
          onChange={({ target }) => setToken(target.value)}
        />
      </label>
      {attempt.error && <Failed error={attempt.error} />}
      <button className={`button ${isOnlyWay ? 'primary' : ''}`} disabled={attempt.isPending}>
        Sign in
      </button>
    </form>
  );
}
