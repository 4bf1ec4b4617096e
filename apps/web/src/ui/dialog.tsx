import { X } from 'lucide-react';
import { useEffect, useId, useRef, type ReactNode } from 'react';
import { OtherFailures } from './states.js';

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A panel at the side, open for as long as it is rendered. The browser holds the focus in it and gives it back. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose} closedby="any">
      <header className="row">
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        <button className="icon-button" aria-label="Close" onClick={() => dialog.current?.close()}>
          <X size={16} />
        </button>
      </header>
      {children}
      <OtherFailures />
    </dialog>
  );
}
