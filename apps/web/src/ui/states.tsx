import { CircleAlert, Inbox, type LucideIcon } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { retryFailures, useShownFailure, useUnshownFailure } from '../api/failures.js';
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

interface FailedProps {
  readonly error: Error;
  readonly retry?: () => unknown;
  /** For a cell or a line of text, where there is no room for the reason. */
  readonly inline?: boolean;
}

export function Failed({ error, retry, inline = false }: FailedProps): ReactNode {
  useShownFailure(error);
  return inline ? (
    <span className="failed small" title={error.message}>
      <CircleAlert size={13} /> Could not be loaded.{' '}
      {retry && (
        <button className="link" onClick={() => void retry()}>
          Try again
        </button>
      )}
    </span>
  ) : (
    <FailureNotice message={error.message} retry={retry} />
  );
}

function FailureNotice({ message, retry }: { message: string; retry?: () => unknown }): ReactNode {
  return (
    <div className="notice danger" role="alert">
      <CircleAlert size={16} />
      <span className="grow">{message}</span>
      {retry && (
        <button className="button" onClick={() => void retry()}>
          Try again
        </button>
      )}
    </div>
  );
}

/** Reports every failed query that no `Failed` shows, so that none passes in silence. */
export function OtherFailures(): ReactNode {
  const error = useUnshownFailure();
  if (!error) return null;
  return (
    <div className="other-failures">
      <FailureNotice message={`Parts of this page could not be loaded. ${error.message}`} retry={retryFailures} />
    </div>
  );
}

/** Marks what is shown from its URN alone. It can stand inside a link; `OtherFailures` has the retry. */
export function FailureMark({ error }: { error: Error | undefined }): ReactNode {
  if (!error) return null;
  return (
    <span className="failed" role="img" aria-label="(could not be loaded)" title={error.message}>
      <CircleAlert size={12} />
    </span>
  );
}

interface LoadedProps<Data> {
  readonly query: { readonly data: Data | undefined; readonly error: Error | null; readonly refetch: () => unknown };
  readonly inline?: boolean;
  readonly children: (data: Data) => ReactNode;
}

/** What has loaded stays on the page when a refresh of it fails. */
export function Loaded<Data>({ query: { data, error, refetch }, inline, children }: LoadedProps<Data>): ReactNode {
  const loading = inline ? (
    <span className="muted" role="status" aria-label="Loading">
      …
    </span>
  ) : (
    <Loading />
  );
  return (
    <>
      {error && <Failed error={error} retry={refetch} inline={inline} />}
      {data === undefined ? !error && loading : children(data)}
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
      {pages.moreError && <Failed error={pages.moreError} retry={pages.loadMore} />}
      {pages.loadMore && !pages.moreError && (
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
