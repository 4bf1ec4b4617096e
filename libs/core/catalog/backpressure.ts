import { setTimeout as sleep } from 'node:timers/promises';

const MAX_LAG = 5000;
const MAX_PAUSE_MS = 1000;
const STEP_MS = 10;

/** Lets the replica inside `serve` slow the writer down, so that index queries never have long to wait. */
export class Backpressure {
  private lag = (): number => 0;

  /** `lag` gives the number of changes that the replica is behind. */
  follow(lag: () => number): void {
    this.lag = lag;
  }

  /** Pauses while the replica is far behind, but never for long: a stuck replica must not stop writes. */
  async pause(): Promise<void> {
    for (let waited = 0; waited < MAX_PAUSE_MS && this.lag() > MAX_LAG; waited += STEP_MS) await sleep(STEP_MS);
  }
}
