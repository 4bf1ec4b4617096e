import { Plus, X, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useEditBlocker } from '../api/session.js';
import { IconButton } from '../ui/controls.js';
import { useFocusAfter } from '../ui/focus.js';
import { performOrReport, proposing, type Edits } from './save.js';
import { ignoreSecondClick } from './second-click.js';

export interface Editing {
  readonly blocker: string | undefined;
  readonly adding: boolean;
  readonly setAdding: (adding: boolean) => void;
  /** Any number may be on their way, and each one's failure is reported. */
  readonly send: (summary: string, edits: Edits) => void;
  readonly isPending: boolean;
}

export function useEditing(urn: string): Editing {
  const blocker = useEditBlocker(urn);
  const [adding, setAdding] = useState(false);
  const [pending, setPending] = useState(0);
  function send(summary: string, edits: Edits): void {
    setAdding(false);
    setPending((count) => count + 1);
    void performOrReport(summary, proposing(edits)).then(() => setPending((count) => count - 1));
  }
  return { blocker, adding: adding && !blocker, setAdding, send, isPending: pending > 0 };
}

interface SectionProps {
  readonly title: string;
  readonly opener: { readonly label: string; readonly icon?: LucideIcon };
  readonly editing: Editing;
  /** What shows while the user is adding. */
  readonly form: ReactNode;
  readonly children: ReactNode;
}

/** A list in the side panel that people add to and remove from. */
export function Section({ title, opener: { label, icon = Plus }, editing, form, children }: SectionProps): ReactNode {
  const { adding, setAdding, blocker, isPending } = editing;
  const opener = useFocusAfter<HTMLButtonElement>(adding || isPending);
  return (
    <section className="side-section" aria-label={title}>
      <header className="row">
        <h2 className="grow">{title}</h2>
        <IconButton
          ref={opener}
          icon={adding ? X : icon}
          label={adding ? 'Cancel' : label}
          blocker={blocker}
          onClick={() => setAdding(!adding)}
        />
      </header>
      <div className="stack tighter" onClick={ignoreSecondClick}>
        {children}
      </div>
      {adding && form}
    </section>
  );
}

export function None(): ReactNode {
  return <span className="muted">None</span>;
}
