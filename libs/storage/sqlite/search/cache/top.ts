/** A document with what it is sorted by. */
export interface Ranked {
  readonly id: number;
  readonly score: number;
  readonly urn: Buffer;
}

/** Keeps the best few of many: by falling score, then by URN. */
export class Top {
  /** Once there are enough, what a document must come before to be of use. */
  last?: Ranked;
  private readonly kept: Ranked[] = [];

  constructor(private readonly size: number) {}

  add(ranked: Ranked): void {
    if (this.kept.push(ranked) >= 2 * this.size) this.best();
  }

  best(): readonly Ranked[] {
    this.kept.sort((a, b) => b.score - a.score || Buffer.compare(a.urn, b.urn)).splice(this.size);
    this.last = this.kept[this.size - 1];
    return this.kept;
  }
}
