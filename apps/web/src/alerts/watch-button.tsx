import { Bell } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import type { Choice } from '#core/api';

const WatchDialog = lazy(() => import('./watch-dialog.js'));

export interface Watched {
  /** Empty for the whole catalog. */
  readonly choice: Choice;
  readonly label: string;
}

export function WatchButton(watched: Watched): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button className="button" aria-label="Watch" onClick={() => setOpen(true)}>
        <Bell size={14} />
        <span className="label">Watch</span>
      </button>
      <Suspense>{isOpen && <WatchDialog {...watched} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}

export function WatchSearch({
  q,
  type,
  filter,
}: {
  q?: string;
  type: readonly string[];
  filter: readonly string[];
}): ReactNode {
  const query = q?.trim() === '*' ? undefined : q?.trim() || undefined;
  const listed = (items: readonly string[]): string[] | undefined => (items.length > 0 ? [...items] : undefined);
  const choice = { query, types: listed(type), filters: listed(filter) };
  return (
    <WatchButton choice={choice} label={query ?? (type.length + filter.length > 0 ? 'this search' : 'everything')} />
  );
}
