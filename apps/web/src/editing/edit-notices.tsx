import { useMutation } from '@tanstack/react-query';
import { Check, CircleAlert, X } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { refreshAll } from '../api/query-client.js';
import { IconButton } from '../ui/controls.js';
import { counted } from '../ui/names.js';
import { announce, dismiss, useNotices, type Notice, type Undo } from './notices.js';
import { ignoreSecondClick } from './second-click.js';
import './editing.css';

const STATES = { saved: 'Saved', undone: 'Undone', unchanged: 'Nothing to change', failed: 'Not saved' };

/**
 * Every failure and the latest edit, with earlier ones on request. A dialog that stays open through an edit needs its
 * own, because the page behind it cannot be used.
 */
export function EditNotices(): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const notices = useNotices();
  const failures = notices.filter(({ state }) => state === 'failed');
  const others = notices.filter(({ state }) => state !== 'failed');
  return (
    <section className="edit-notices" aria-label="Your edits" aria-live="polite">
      {notices.length > 0 && (
        <div className="stack tighter" onClick={ignoreSecondClick}>
          {failures.map((notice) => (
            <Line key={notice.id} notice={notice} onDismiss={() => dismiss(notice)} />
          ))}
          {others.slice(0, showsAll ? undefined : 1).map((notice) => (
            <Line key={notice.id} notice={notice} onDismiss={() => dismiss(...(showsAll ? [notice] : others))} />
          ))}
          {others.length > 1 && (
            <button className="link small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
              {showsAll ? 'Show only the latest' : counted(others.length - 1, 'earlier edit')}
            </button>
          )}
        </div>
      )}
    </section>
  );
}

function Line({ notice, onDismiss }: { notice: Notice; onDismiss: () => void }): ReactNode {
  const textId = useId();
  const { state, summary } = notice;
  const undoing = useMutation({
    mutationFn: (undo: Undo) => undo(),
    async onSettled(remark, error) {
      await refreshAll();
      if (error) return;
      dismiss(notice);
      announce({ summary, state: 'undone', remark });
    },
  });
  return (
    <div className="row">
      {state === 'failed' ? <CircleAlert size={16} className="refused" /> : <Check size={16} className="done" />}
      <div className="grow">
        <p id={textId} role={state === 'failed' ? 'alert' : undefined}>
          <strong>{STATES[state]}:</strong> {summary}. {'remark' in notice && notice.remark}
          {state === 'failed' && <span className="refused">{notice.error.message}</span>}
        </p>
        {undoing.error && (
          <p className="refused" role="alert">
            Not undone. {undoing.error.message}
          </p>
        )}
      </div>
      {state === 'saved' && (
        <button
          className="button small"
          aria-describedby={textId}
          disabled={undoing.isPending}
          onClick={() => undoing.mutate(notice.undo)}
        >
          Undo
        </button>
      )}
      {state === 'failed' && notice.retry && (
        <button
          className="button small"
          aria-describedby={textId}
          onClick={() => {
            dismiss(notice);
            notice.retry?.();
          }}
        >
          Try again
        </button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={onDismiss} />
    </div>
  );
}
