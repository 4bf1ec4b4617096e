const MURMUR_SEED = 0x9747b28c;
const MURMUR_FACTOR = 0x5bd1e995;

/** MurmurHash2 with Kafka's seed, which chooses a key's partition. */
export function murmur2(bytes: Buffer): number {
  const whole = bytes.length & ~3;
  let hash = MURMUR_SEED ^ bytes.length;
  for (let at = 0; at < whole; at += 4) {
    const word = Math.imul(bytes.readInt32LE(at), MURMUR_FACTOR);
    hash = Math.imul(hash, MURMUR_FACTOR) ^ Math.imul(word ^ (word >>> 24), MURMUR_FACTOR);
  }
  if (whole < bytes.length) hash = Math.imul(hash ^ bytes.readUIntLE(whole, bytes.length - whole), MURMUR_FACTOR);
  hash = Math.imul(hash ^ (hash >>> 13), MURMUR_FACTOR);
  return hash ^ (hash >>> 15);
}

const CASTAGNOLI = 0x82f63b78;

/** Row `n`, of 256 entries, has the remainder of each byte with `n` zero bytes after it. */
const REMAINDERS = Int32Array.from({ length: 8 * 256 }, (_, index) => {
  let remainder = index & 0xff;
  for (let bits = 8 * (1 + (index >> 8)); bits > 0; bits--)
    remainder = (remainder >>> 1) ^ (remainder & 1 ? CASTAGNOLI : 0);
  return remainder;
});

const remainderOf = (word: number, row: number): number =>
  (REMAINDERS[((row + 3) << 8) | (word & 0xff)] ?? 0) ^
  (REMAINDERS[((row + 2) << 8) | ((word >>> 8) & 0xff)] ?? 0) ^
  (REMAINDERS[((row + 1) << 8) | ((word >>> 16) & 0xff)] ?? 0) ^
  (REMAINDERS[(row << 8) | (word >>> 24)] ?? 0);

/** The checksum of a record batch, eight bytes at a step. */
export function crc32c(bytes: Buffer): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [crc, at] = [-1, 0];
  for (; at + 8 <= bytes.length; at += 8)
    crc = remainderOf(crc ^ words.getInt32(at, true), 4) ^ remainderOf(words.getInt32(at + 4, true), 0);
  for (; at < bytes.length; at++) crc = (crc >>> 8) ^ (REMAINDERS[(crc ^ words.getUint8(at)) & 0xff] ?? 0);
  return ~crc >>> 0;
}
