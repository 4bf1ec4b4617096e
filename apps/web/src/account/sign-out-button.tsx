import { useMutation } from '@tanstack/react-query';
import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { Session } from '../api/session.js';
import { Dialog } from '../ui/dialog.js';
import { guessName } from '../ui/names.js';
import { Failed } from '../ui/states.js';
import { signOut } from './standing.js';

export function SignOutButton({ session, actor }: { session: Session; actor: string }): ReactNode {
  const { mutate, error, reset } = useMutation({ mutationFn: () => signOut(session) });
  const failure = error && (
    <Dialog title="You are still signed in" onClose={reset}>
      <Failed error={error} retry={() => mutate()} />
    </Dialog>
  );
  return (
    <>
      <button onClick={() => mutate()} title="Sign out">
        <LogOut size={16} />
        <span className="ellipsis">Sign out {guessName(actor)}</span>
      </button>
      {createPortal(failure, document.body)}
    </>
  );
}
