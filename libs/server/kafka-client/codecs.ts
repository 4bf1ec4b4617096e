import { promisify } from 'node:util';
import { unzip } from 'node:zlib';
import * as zstd from 'fzstd';
import lz4 from 'lz4js';
import snappy from 'snappyjs';

const MIB = 1024 * 1024;
const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;
const LZ4_MAGIC = 0x184d2204;
const LZ4_MAX_RATIO = 255;
/** The most that zstd's own decoder takes by default. */
const MAX_ZSTD_WINDOW_BYTES = 128 * MIB;
/** fzstd moves its whole window after each block. Up to level 19, this is enough for a batch of the largest size. */
const MAX_ZSTD_MOVED_BYTES = 8192 * MIB;

/** A batch is past a limit. The message completes "the batch is …". */
export class OverLimit extends Error {}

/** Stops with `OverLimit` as soon as its output passes `maxBytes`. */
type Decompress = (bytes: Buffer, maxBytes: number) => Buffer | Promise<Buffer>;

/** By their numbers in a batch's attributes. */
export const CODECS: Readonly<Record<number, Decompress>> = {
  1: decompressGzip,
  2: decompressSnappy,
  3: decompressLz4,
  4: decompressZstd,
};

const tooLarge = (maxBytes: number): OverLimit =>
  new OverLimit(`over the limit of ${maxBytes / MIB} MiB once decompressed`);

function decompressGzip(bytes: Buffer, maxBytes: number): Promise<Buffer> {
  return promisify(unzip)(bytes, { maxOutputLength: maxBytes }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(maxBytes) : error;
  });
}

function decompressSnappy(bytes: Buffer, maxBytes: number): Buffer {
  const blocks = snappyBlocks(bytes);
  if (blocks.reduce((sum, block) => sum + snappyLength(block), 0) > maxBytes) throw tooLarge(maxBytes);
  return Buffer.concat(blocks.map((block) => snappy.uncompress(block)));
}

/** Java's client writes a header and then blocks that each follow their length; librdkafka writes one bare block. */
function snappyBlocks(bytes: Buffer): Buffer[] {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return [bytes];
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES; at < bytes.length;) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(bytes.subarray(at + 4, end));
    at = end;
  }
  return blocks;
}

/** A block starts with the length of its output, seven bits to a byte. */
function snappyLength(block: Buffer): number {
  let length = 0;
  for (const [at, byte] of block.subarray(0, 5).entries()) {
    length += (byte & 0x7f) * 128 ** at;
    if (byte < 0x80) break;
  }
  return length;
}

/** lz4js's own reader of frames allocates whatever the header asks for, and cannot be stopped between blocks. */
function decompressLz4(bytes: Buffer, maxBytes: number): Buffer {
  const blocks = [...lz4Blocks(bytes)];
  const out = Buffer.alloc(
    Math.min(
      maxBytes,
      blocks.reduce((sum, { maxOutput }) => sum + maxOutput, 0),
    ),
  );
  let length = 0;
  for (const { block, isCompressed } of blocks) {
    if (isCompressed) length = lz4.decompressBlock(block, out, 0, block.length, length);
    else length += (block.copy(out, length), block.length);
    if (length > maxBytes) throw tooLarge(maxBytes);
    if (length > out.length) throw new Error('an LZ4 block is larger than its frame allows');
  }
  return Buffer.from(out.subarray(0, length));
}

function* lz4Blocks(frame: Buffer): Generator<{ block: Buffer; isCompressed: boolean; maxOutput: number }> {
  if (frame.readUInt32LE(0) !== LZ4_MAGIC) throw new Error('not an LZ4 frame');
  const flags = frame.readUInt8(4);
  const [checksumBytes, contentSizeBytes] = [flags & 0x10 ? 4 : 0, flags & 0x08 ? 8 : 0];
  const maxBlockBytes = 256 * 4 ** ((frame.readUInt8(5) >> 4) & 7);
  for (let at = 7 + contentSizeBytes, word; (word = frame.readInt32LE(at)) !== 0;) {
    const block = frame.subarray(at + 4, at + 4 + (word & 0x7fffffff));
    yield { block, isCompressed: word > 0, maxOutput: Math.min(maxBlockBytes, block.length * LZ4_MAX_RATIO) };
    at += 4 + block.length + checksumBytes;
  }
}

function decompressZstd(bytes: Buffer, maxBytes: number): Buffer {
  const blocks: Uint8Array[] = [];
  let [length, moved] = [0, 0];
  const stream = new zstd.Decompress((block) => {
    const windowBytes = (stream as unknown as { s?: { w?: Uint8Array } }).s?.w?.length ?? 0;
    length += block.length;
    moved += windowBytes;
    if (length > maxBytes) throw tooLarge(maxBytes);
    if (windowBytes > MAX_ZSTD_WINDOW_BYTES || moved > MAX_ZSTD_MOVED_BYTES)
      throw new OverLimit(
        `over the limit for zstd: a window of ${MAX_ZSTD_WINDOW_BYTES / MIB} MiB, and ${MAX_ZSTD_MOVED_BYTES / MIB} MiB for its window times its blocks`,
      );
    blocks.push(block);
  });
  stream.push(bytes, true);
  return Buffer.concat(blocks);
}
