import { useMutation, type UseMutationOptions, type UseMutationResult } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { announce } from './notices.js';

interface SavingOptions<Result, Input> extends Pick<
  UseMutationOptions<Result, Error, Input>,
  'mutationFn' | 'retry' | 'retryDelay'
> {
  /** Names the edit, if its failure comes when its form is gone. */
  readonly summaryOf: (input: Input) => string;
  /** Not called once the form is gone: by then the user may be at work in another. */
  readonly onSaved: (result: Result, input: Input) => void;
}

/** The write of a form, which the user may close or leave before the server answers. */
export function useSaving<Result, Input = void>({
  summaryOf,
  onSaved,
  ...options
}: SavingOptions<Result, Input>): UseMutationResult<Result, Error, Input> {
  const isShown = useRef(false);
  useEffect(() => {
    isShown.current = true;
    return () => {
      isShown.current = false;
    };
  }, []);
  return useMutation({
    ...options,
    onSuccess(result, input) {
      if (isShown.current) onSaved(result, input);
    },
    onError(error, input) {
      if (!isShown.current) announce({ summary: summaryOf(input), state: 'failed', error });
    },
  });
}
