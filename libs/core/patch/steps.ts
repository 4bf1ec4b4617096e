import { LIMITS } from '#base/errors';
import { BadPatch } from './operation.js';

/** Making an item anew, as against looking at one. */
export const STEPS_PER_COPY = 10;

/** Counts the work that one operation can cause out of proportion to its own size. */
export class Steps {
  private taken = 0;

  take(count: number): void {
    this.taken += count;
    if (this.taken > LIMITS.patchSteps)
      throw new BadPatch(
        `the patch is over the limit of ${LIMITS.patchSteps} steps through stored items; split it, or send the whole value`,
      );
  }
}
