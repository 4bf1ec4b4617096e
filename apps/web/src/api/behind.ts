import { useSyncExternalStore } from 'react';

let isBehind = false;
const listeners = new Set<() => void>();

/** Set by a reply that says `Cadastre-Behind`, and cleared by whoever asks for everything again. */
export function setBehind(behind: boolean): void {
  isBehind = behind;
  for (const listener of listeners) listener();
}

export function useIsBehind(): boolean {
  return useSyncExternalStore(subscribe, () => isBehind);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
