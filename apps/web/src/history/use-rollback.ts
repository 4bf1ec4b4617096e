import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import type { ListedRun } from '#core/api';
import { refreshAll } from '../api/query-client.js';
import { rollBack, type RolledBack } from '../api/runs.js';

export interface Rollback {
  /** Takes the `sequence` of the preview that the user saw. It does nothing while one is on its way. */
  readonly start: (previewed: number) => void;
  readonly isPending: boolean;
  readonly error: Error | null;
  readonly done: RolledBack | undefined;
}

/** It belongs to the page, so that its outcome shows even if the dialog was closed meanwhile. */
export function useRollback(run: ListedRun, onDone: () => void): Rollback {
  // `isPending` changes only with the next render, which a second click can precede.
  const isSent = useRef(false);
  const { mutate, isPending, error, data } = useMutation({
    mutationFn: (previewed: number) => rollBack(run, previewed),
    async onSettled() {
      await refreshAll();
      isSent.current = false;
    },
  });
  function start(previewed: number): void {
    if (isSent.current) return;
    isSent.current = true;
    mutate(previewed, { onSuccess: onDone });
  }
  return { start, isPending, error, done: data };
}
