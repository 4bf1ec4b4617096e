import type { MouseEvent } from 'react';

/** The usual setting of operating systems. */
const DOUBLE_CLICK_MS = 500;

/**
 * The click handler of a list whose buttons remove or move its items. The second half of a double click would hit
 * whatever has slid under the pointer, so the list lets the pointer pass for that long. The keyboard is not held up.
 */
export function ignoreSecondClick({ currentTarget: { style }, target, detail }: MouseEvent<HTMLElement>): void {
  if (detail === 0 || !(target instanceof Element && target.closest('button'))) return;
  style.pointerEvents = 'none';
  setTimeout(() => style.removeProperty('pointer-events'), DOUBLE_CLICK_MS);
}
