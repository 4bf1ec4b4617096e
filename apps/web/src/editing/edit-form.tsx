import type { ReactNode } from 'react';
import { Failed } from '../ui/states.js';
import { perform, proposing, type Edits } from './save.js';
import { useSaving } from './use-saving.js';

interface EditFormProps {
  readonly summary: string;
  readonly edits: Edits;
  /** The label of the button that saves. */
  readonly verb: string;
  readonly isDestructive?: boolean;
  /** Why it cannot be saved now. */
  readonly blocker?: string;
  readonly onSaved: () => void;
  readonly onCancel?: () => void;
  readonly children?: ReactNode;
}

/** A form that makes one edit. What was typed stays if that fails. */
export function EditForm(props: EditFormProps): ReactNode {
  const { summary, edits, verb, isDestructive, blocker, onSaved, onCancel, children } = props;
  const saving = useSaving({
    mutationFn: () => perform(summary, proposing(edits)),
    summaryOf: () => summary,
    onSaved,
  });
  return (
    <form
      className="edit-form"
      onSubmit={(event) => {
        event.preventDefault();
        saving.mutate();
      }}
    >
      <fieldset disabled={saving.isPending}>{children}</fieldset>
      {saving.error && <Failed error={saving.error} />}
      <div className="row wrap">
        <span className="grow muted small">{blocker}</span>
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <button
          className={`button ${isDestructive ? 'destructive' : 'primary'}`}
          disabled={saving.isPending || blocker !== undefined}
        >
          {verb}
        </button>
      </div>
    </form>
  );
}
