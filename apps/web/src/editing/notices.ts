import { useSyncExternalStore } from 'react';

/** Takes an edit back. Gives a remark if part of it stays, and throws if all of it does. */
export type Undo = () => Promise<string | undefined>;

/** What became of an edit. `summary` says what was asked, such as `add the tag “pii” to orders`. */
export type Outcome = { readonly summary: string } & (
  | { readonly state: 'saved'; readonly undo: Undo }
  | { readonly state: 'undone' | 'unchanged'; readonly remark?: string }
  | { readonly state: 'failed'; readonly error: Error; readonly retry?: () => unknown }
);

export type Notice = Outcome & { readonly id: number };

let notices: readonly Notice[] = [];
let lastId = 0;
const listeners = new Set<() => void>();

function show(next: readonly Notice[]): void {
  notices = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Newest first. They outlive the page on which their edits were made. */
export function useNotices(): readonly Notice[] {
  return useSyncExternalStore(subscribe, () => notices);
}

export function announce(outcome: Outcome): void {
  const standing = notices.filter(({ state }) => state === 'saved' || state === 'failed');
  show([{ ...outcome, id: ++lastId }, ...standing]);
}

export function dismiss(...dismissed: readonly Notice[]): void {
  show(notices.filter((notice) => !dismissed.includes(notice)));
}
