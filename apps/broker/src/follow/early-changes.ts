import type { Change } from '#core/events';

export interface BufferLimits {
  readonly changes: number;
  readonly characters: number;
}

const LIMITS: BufferLimits = { changes: 50_000, characters: 64 * 1024 * 1024 };
const MAX_RUN = 5000;

/** Holds changes that came before their turn. What does not fit is dropped, to be pulled instead. */
export class EarlyChanges {
  private readonly held = new Map<number, Change>();
  private characters = 0;

  constructor(private readonly limits = LIMITS) {}

  get isEmpty(): boolean {
    return this.held.size === 0;
  }

  /** Gives whether it was kept. */
  add(change: Change): boolean {
    if (this.held.has(change.sequence)) return true;
    if (this.held.size >= this.limits.changes || this.characters >= this.limits.characters) return false;
    this.held.set(change.sequence, change);
    this.characters += sizeOf(change);
    return true;
  }

  /** Takes out whole requests that follow the sequence without a gap. */
  takeAfter(sequence: number): Change[] {
    const run: Change[] = [];
    let whole = 0;
    for (let next = this.held.get(sequence + 1); next && whole < MAX_RUN; next = this.held.get(next.sequence + 1)) {
      run.push(next);
      if (next.endsRequest) whole = run.length;
    }
    run.length = whole;
    this.drop(run);
    return run;
  }

  all(): Change[] {
    return [...this.held.values()];
  }

  drop(changes: readonly Change[]): void {
    for (const change of changes) {
      if (this.held.get(change.sequence) !== change) continue;
      this.held.delete(change.sequence);
      this.characters -= sizeOf(change);
    }
  }
}

function sizeOf({ urn, value, systemMetadata }: Change): number {
  return urn.length + (value?.length ?? 0) + systemMetadata.length;
}
