import { MAX_SHORT_TEXT, writeShortAscii } from './short-ascii.js';

/** A buffer that grows. Kafka's records use the same zigzag integers and counted bytes as Avro does. */
export class ByteWriter {
  private buffer: Buffer;
  private at = 0;

  constructor(capacity: number) {
    this.buffer = Buffer.allocUnsafe(capacity);
  }

  /** A view, which the next write may change. */
  get written(): Buffer {
    return this.buffer.subarray(0, this.at);
  }

  clear(): void {
    this.at = 0;
  }

  /** Big-endian, of up to six bytes. */
  fixed(width: number, number: number): this {
    this.at = this.room(width).writeIntBE(number, this.at, width);
    return this;
  }

  /** Any 64-bit integer, in as few bytes as it needs. */
  long(number: number | bigint): this {
    const buffer = this.room(10);
    if (typeof number === 'bigint' || Math.abs(number) >= 2 ** 52) {
      let rest = BigInt.asUintN(64, (BigInt(number) << 1n) ^ (BigInt(number) >> 63n));
      for (; rest > 0x7fn; rest >>= 7n) buffer[this.at++] = Number(rest & 0x7fn) | 0x80;
      buffer[this.at++] = Number(rest);
    } else {
      let rest = number < 0 ? -2 * number - 1 : 2 * number;
      for (; rest > 0x7f; rest = Math.floor(rest / 0x80)) buffer[this.at++] = (rest & 0x7f) | 0x80;
      buffer[this.at++] = rest;
    }
    return this;
  }

  /** A lone surrogate becomes U+FFFD. */
  raw(bytes: Buffer | string, encoding: 'utf8' | 'latin1' = 'utf8', length = Buffer.byteLength(bytes, encoding)): this {
    if (typeof bytes === 'string') this.room(length).write(bytes, this.at, length, encoding);
    else this.room(length).set(bytes, this.at);
    this.at += length;
    return this;
  }

  /** Bytes after their count. */
  counted(bytes: Buffer | string, encoding: 'utf8' | 'latin1' = 'utf8'): this {
    if (typeof bytes === 'string' && this.shortAscii(bytes)) return this;
    const length = Buffer.byteLength(bytes, encoding);
    return this.long(length).raw(bytes, encoding, length);
  }

  /** Runs `write`, and puts four bytes that describe its output in front of it. */
  preceded(describe: (bytes: Buffer) => number, write: () => void): void {
    const start = this.fixed(4, 0).at;
    write();
    this.buffer.writeUInt32BE(describe(this.buffer.subarray(start, this.at)), start - 4);
  }

  /** The count of a short text takes one byte. */
  private shortAscii(text: string): boolean {
    const buffer = this.room(MAX_SHORT_TEXT + 1);
    if (!writeShortAscii(buffer, text, this.at + 1)) return false;
    buffer[this.at] = 2 * text.length;
    this.at += 1 + text.length;
    return true;
  }

  private room(bytes: number): Buffer {
    if (this.at + bytes > this.buffer.length) this.buffer = Buffer.concat([this.written], 2 * (this.at + bytes));
    return this.buffer;
  }
}
