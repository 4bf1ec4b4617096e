import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { signIn } from '../api/session.js';
import { PageHeading } from '../ui/controls.js';
import { Failed } from '../ui/states.js';
import logo from './logo.svg';

export function SignIn(): ReactNode {
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationFn: signIn });
  return (
    <main className="sign-in">
      <form
        className="panel stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(token.trim());
        }}
      >
        <img src={logo} alt="" width={36} height={36} />
        <PageHeading title="Sign in">
          Paste a token made with <code>npx cadastre token create</code>. It is kept in this browser until you sign out.
        </PageHeading>
        <label className="field">
          Token
          <input
            type="password"
            autoComplete="off"
            autoFocus
            required
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
        </label>
        {attempt.error && <Failed error={attempt.error} />}
        <button className="button primary" disabled={attempt.isPending}>
          Sign in
        </button>
      </form>
    </main>
  );
}
