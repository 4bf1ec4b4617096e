/** Keeps the first few of many, in some order. */
export class Top<Item> {
  /** Once there are enough, what an item must come before to be of use. */
  last?: Item;
  private readonly kept: Item[] = [];

  constructor(
    private readonly size: number,
    private readonly compare: (a: Item, b: Item) => number,
  ) {}

  add(item: Item): void {
    if (this.last !== undefined && this.compare(item, this.last) > 0) return;
    if (this.kept.push(item) >= 2 * this.size) this.best();
  }

  best(): readonly Item[] {
    this.kept.sort(this.compare).splice(this.size);
    this.last = this.kept[this.size - 1];
    return this.kept;
  }
}
