import { useEffect, useRef, type RefObject } from 'react';

/**
 * A control loses the focus when it is disabled, moved or removed. Once `busy` has ended, the element in the returned
 * ref gets it, unless the user has put it somewhere.
 */
export function useFocusAfter<Target extends HTMLElement>(busy: boolean): RefObject<Target | null> {
  const target = useRef<Target>(null);
  const wasBusy = useRef(false);
  useEffect(() => {
    if (wasBusy.current && !busy && document.activeElement === document.body)
      target.current?.focus({ preventScroll: true });
    wasBusy.current = busy;
  }, [busy]);
  return target;
}
