import { BrokenFile } from './broken-file.js';

/** By their first bytes in hex. */
const UNREADABLE: readonly (readonly [RegExp, string])[] = [
  [/^504b0304/, 'a zip archive; unpack it first'],
  [/^1f8b/, 'compressed with gzip; unpack it first'],
  [/^(28b52ffd|fd377a58|425a683)/, 'compressed, but not with gzip; unpack it first'],
  [/^(fffe0000|0000feff)/, 'UTF-32; save it as UTF-8'],
  [/^4f626a01/, 'binary Avro; convert it to JSON'],
];

/** The first four bytes, in hex. */
export function magicOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(0, 4)).toString('hex');
}

/** Without a byte order mark, UTF-16 shows in the zero byte of the first character. */
export function decoderFor(magic: string): InstanceType<typeof TextDecoder> {
  const [, unreadable] = UNREADABLE.find(([start]) => start.test(magic)) ?? [];
  if (unreadable) throw new BrokenFile(`the file is ${unreadable}`, 1);
  const encoding = /^(fffe|..00)/.test(magic) ? 'utf-16le' : /^(feff|00)/.test(magic) ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding, { fatal: true });
}

export function badEncoding(encoding: string, line: number, column?: number): BrokenFile {
  return new BrokenFile(`not valid ${encoding.toUpperCase()} text; save the file as UTF-8`, line, column);
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
