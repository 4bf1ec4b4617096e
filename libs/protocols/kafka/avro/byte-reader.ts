import { isUtf8 } from 'node:buffer';

/** Reads Avro's primitives, and throws as soon as the bytes cannot be one. */
export class ByteReader {
  private at = 0;

  constructor(private readonly buffer: Buffer) {}

  get remaining(): number {
    return this.buffer.length - this.at;
  }

  take(length: number): Buffer {
    if (length > this.remaining) throw new Error('the bytes end too soon');
    return this.buffer.subarray(this.at, (this.at += length));
  }

  long(): number | bigint {
    let zigzag = 0n;
    for (let shift = 0n; shift < 70n; shift += 7n) {
      const byte = this.buffer[this.at++];
      if (byte === undefined) throw new Error('the bytes end too soon');
      zigzag |= BigInt(byte & 0x7f) << shift;
      if (byte >= 0x80) continue;
      const long = BigInt.asIntN(64, (zigzag >> 1n) ^ -(zigzag & 1n));
      return Number.isSafeInteger(Number(long)) ? Number(long) : long;
    }
    throw new Error('an integer is longer than 64 bits');
  }

  bytes(): Buffer {
    const length = Number(this.long());
    if (length < 0) throw new Error('a length is negative');
    return this.take(length);
  }

  text(): string {
    const bytes = this.bytes();
    if (!isUtf8(bytes)) throw new Error('a string is not UTF-8');
    return bytes.toString();
  }

  choice<T>(choices: readonly T[]): T {
    const index = this.long();
    const chosen = choices[Number(index)];
    if (chosen === undefined) throw new Error(`a union or enum has no member ${index}`);
    return chosen;
  }

  /** Calls `readItem` for each item of an array or a map, which come in counted blocks. */
  eachItem(readItem: () => void): void {
    for (let count = Number(this.long()); count !== 0; count = Number(this.long())) {
      // A negative count is followed by the block's size in bytes.
      if (count < 0) this.long();
      for (let left = Math.abs(count); left > 0; left--) readItem();
    }
  }
}
