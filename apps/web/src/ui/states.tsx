import { CircleAlert, Inbox, type LucideIcon } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import type { Paged } from '../api/paged.js';

export function Loading(): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

interface EmptyProps {
  readonly title: string;
  readonly icon?: LucideIcon;
  readonly children?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon size={26} strokeWidth={1.5} />
      <p className="empty-title">{title}</p>
      {children}
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry?: () => unknown }): ReactNode {
  return (
    <div className="notice danger" role="alert">
      <CircleAlert size={16} />
      <span className="grow">{error.message}</span>
      {retry && (
        <button className="button" onClick={() => void retry()}>
          Try again
        </button>
      )}
    </div>
  );
}

interface LoadedProps<Data> {
  readonly query: { readonly data: Data | undefined; readonly error: Error | null; readonly refetch: () => unknown };
  readonly children: (data: Data) => ReactNode;
}

/** What has loaded stays on the page when a refresh of it fails. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  return (
    <>
      {error && <Failed error={error} retry={refetch} />}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}

interface PagedListProps<Item> {
  readonly pages: Paged<Item>;
  readonly empty: ReactNode;
  readonly children: (items: readonly Item[]) => ReactNode;
}

export function PagedList<Item>({ pages, empty, children }: PagedListProps<Item>): ReactNode {
  return (
    <>
      <Loaded query={pages}>{(items) => (items.length === 0 && !pages.loadMore ? empty : children(items))}</Loaded>
      {pages.loadMore && (
        // Disabling it would take the focus away.
        <button
          className="button more"
          onClick={pages.isFetching ? undefined : pages.loadMore}
          aria-disabled={pages.isFetching}
        >
          Show more
        </button>
      )}
    </>
  );
}

/** Keeps a fault in one part, or a script that failed to load after an upgrade, from blanking the page. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
