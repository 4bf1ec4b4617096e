const SIGNED_IN = 'cadastre.signedIn';
const SIGNED_OUT = 'cadastre.signedOut';

// By local storage and not a channel, so that no tab hears of a change before it can see the token as it now is.

export function announceSignIn(): void {
  localStorage.removeItem(SIGNED_OUT);
  localStorage.setItem(SIGNED_IN, String(Date.now()));
}

export function announceSignOut(): void {
  localStorage.setItem(SIGNED_OUT, String(Date.now()));
}

/** The next person at this browser may be another, whom the provider must not take for the last. */
export function wasSignedOut(): boolean {
  return localStorage.getItem(SIGNED_OUT) !== null;
}

/** Gives the way to stop. */
export function followOtherTabs(onSignIn: () => void, onSignOut: () => void): () => void {
  const listener = ({ key, newValue }: StorageEvent): void => {
    if (key === SIGNED_IN) onSignIn();
    else if (key === SIGNED_OUT && newValue !== null) onSignOut();
  };
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}
