const NO_WORDS = new Int32Array();

/** Positions of documents, as a bit for each. Only `add` and `delete` change a set, and only its maker calls them. */
export class PositionSet {
  constructor(private words: Int32Array = NO_WORDS) {}

  static below(limit: number): PositionSet {
    const words = new Int32Array((limit >>> 5) + 1).fill(-1);
    words[limit >>> 5] = ~(-1 << limit);
    return new PositionSet(words);
  }

  get size(): number {
    const { words } = this;
    let size = 0;
    for (let at = 0; at < words.length; at++) size += bitsIn(words[at] ?? 0);
    return size;
  }

  has(position: number): boolean {
    return ((this.words[position >>> 5] ?? 0) & (1 << position)) !== 0;
  }

  add(position: number): void {
    const at = position >>> 5;
    if (at >= this.words.length) this.words = this.copy(Math.max(at + 1, 2 * this.words.length));
    this.words[at] = (this.words[at] ?? 0) | (1 << position);
  }

  delete(position: number): void {
    if (this.has(position)) this.words[position >>> 5] = (this.words[position >>> 5] ?? 0) ^ (1 << position);
  }

  union({ words }: PositionSet): PositionSet {
    const result = this.copy(Math.max(this.words.length, words.length));
    for (let at = 0; at < words.length; at++) result[at] = (result[at] ?? 0) | (words[at] ?? 0);
    return new PositionSet(result);
  }

  intersection({ words }: PositionSet): PositionSet {
    const result = this.words.slice(0, words.length);
    for (let at = 0; at < result.length; at++) result[at] = (result[at] ?? 0) & (words[at] ?? 0);
    return new PositionSet(result);
  }

  difference({ words }: PositionSet): PositionSet {
    const result = this.words.slice();
    for (let at = Math.min(result.length, words.length) - 1; at >= 0; at--)
      result[at] = (result[at] ?? 0) & ~(words[at] ?? 0);
    return new PositionSet(result);
  }

  filter(test: (position: number) => boolean): PositionSet {
    const kept = new PositionSet();
    this.forEach((position) => test(position) && kept.add(position));
    return kept;
  }

  /** In rising order. */
  forEach(visit: (position: number) => unknown): void {
    const { words } = this;
    for (let at = 0; at < words.length; at++)
      for (let left = words[at] ?? 0; left !== 0; left &= left - 1) visit(32 * at + 31 - Math.clz32(left & -left));
  }

  private copy(length: number): Int32Array {
    const words = new Int32Array(length);
    words.set(this.words);
    return words;
  }
}

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
