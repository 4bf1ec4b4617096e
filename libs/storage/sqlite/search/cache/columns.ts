import { PositionSet } from './position-set.js';

// A value for each document, by its position. They lie outside the heap, so the garbage collector never walks them.

type Numbers = Uint8Array | Uint32Array | Float64Array;

const FIRST_CAPACITY = 8;
const SPACE = ' '.charCodeAt(0);

/** Reads as 0 where nothing was set. */
export class NumberColumn<Values extends Numbers> {
  values: Values;

  constructor(private readonly Kind: new (length: number) => Values) {
    this.values = new Kind(FIRST_CAPACITY);
  }

  at(position: number): number {
    return this.values[position] ?? 0;
  }

  set(position: number, value: number): void {
    this.reserve(position + 1);
    this.values[position] = value;
  }

  reserve(length: number): void {
    if (length <= this.values.length) return;
    const larger = new this.Kind(2 * length);
    larger.set(this.values);
    this.values = larger;
  }
}

/** Lists of whole numbers. They are set once, in the order of their positions. */
export class ListColumn {
  private readonly items = new NumberColumn(Uint32Array);
  private readonly starts = new NumberColumn(Uint32Array);
  /** How often each number occurs in them all. */
  private readonly totals = new NumberColumn(Uint32Array);
  private length = 0;

  set(position: number, list: readonly number[]): void {
    let end = this.starts.at(position);
    for (const item of list) {
      this.items.set(end++, item);
      this.totals.set(item, this.totals.at(item) + 1);
    }
    this.length = position + 1;
    this.starts.set(this.length, end);
  }

  /** How often each number occurs in the lists at these positions. If they are most of them, it subtracts the others. */
  tally(among: PositionSet): Map<number, number> {
    const [items, starts, totals] = [this.items.values, this.starts.values, this.totals.values];
    const isMost = among.size > this.length / 2;
    const positions = isMost ? PositionSet.below(this.length).difference(among) : among;
    const [counts, step] = isMost ? [totals.slice(), -1] : [new Uint32Array(totals.length), 1];
    positions.forEach((position) => {
      for (let at = starts[position] ?? 0, end = starts[position + 1] ?? 0; at < end; at++) {
        const item = items[at] ?? 0;
        counts[item] = (counts[item] ?? 0) + step;
      }
    });
    const tally = new Map<number, number>();
    counts.forEach((count, item) => count > 0 && tally.set(item, count));
    return tally;
  }
}

/** Texts as UTF-8, so that they compare as in SQLite. A text that is replaced keeps its room. */
export class TextColumn {
  private bytes = Buffer.alloc(FIRST_CAPACITY);
  private used = 0;
  private readonly starts = new NumberColumn(Uint32Array);
  private readonly ends = new NumberColumn(Uint32Array);

  set(position: number, text: string): void {
    const most = this.used + 3 * text.length;
    if (most > this.bytes.length) {
      const larger = Buffer.alloc(2 * most);
      this.bytes.copy(larger, 0, 0, this.used);
      this.bytes = larger;
    }
    this.starts.set(position, this.used);
    if (text !== '') this.used += this.bytes.write(text, this.used);
    this.ends.set(position, this.used);
  }

  at(position: number): string {
    return this.bytes.toString('utf8', this.starts.at(position), this.ends.at(position));
  }

  bytesAt(position: number): Buffer {
    return this.bytes.subarray(this.starts.at(position), this.ends.at(position));
  }

  /** Negative if the text at the position sorts before the other. */
  compare(position: number, other: Buffer): number {
    const { bytes } = this;
    const start = this.starts.at(position);
    const length = this.ends.at(position) - start;
    for (let at = 0, shared = Math.min(length, other.length); at < shared; at++) {
      const difference = (bytes[start + at] ?? 0) - (other[at] ?? 0);
      if (difference !== 0) return difference;
    }
    return length - other.length;
  }

  includes(position: number, part: Buffer): boolean {
    const { bytes } = this;
    for (let from = this.starts.at(position), last = this.ends.at(position) - part.length; from <= last; from++) {
      let at = 0;
      while (at < part.length && bytes[from + at] === part[at]) at++;
      if (at === part.length) return true;
    }
    return false;
  }

  /** As `includes`, for the text without its spaces. */
  includesJoined(position: number, part: Buffer): boolean {
    const { bytes } = this;
    for (let from = this.starts.at(position), end = this.ends.at(position); from < end; from++) {
      let matched = 0;
      for (let at = from; at < end && matched < part.length; at++) {
        if (bytes[at] === part[matched]) matched++;
        else if (matched === 0 || bytes[at] !== SPACE) break;
      }
      if (matched === part.length) return true;
    }
    return false;
  }

  /** In code points, as SQLite's `length` counts. */
  lengthAt(position: number): number {
    let length = 0;
    for (let at = this.starts.at(position), end = this.ends.at(position); at < end; at++)
      if (((this.bytes[at] ?? 0) & 0xc0) !== 0x80) length++;
    return length;
  }
}
