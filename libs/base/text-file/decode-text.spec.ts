import { Readable } from 'node:stream';
import { text as joined } from 'node:stream/consumers';
import { expect, it } from '@jest/globals';
import { decodeStream, decodeText } from './index.js';

const TEXT = 'name: Zoë\nrole: 订单\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const streamed = (bytes: Buffer) => joined(decodeStream(Readable.from([bytes])));

it.each([
  ['UTF-8 with a mark and CRLF', Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16LE', utf16(`\ufeff${TEXT}`)],
  ['UTF-16BE', utf16(`\ufeff${TEXT}`).swap16()],
  ['UTF-16LE without a mark', utf16(TEXT)],
])('reads %s alike, whole and as a stream', async (_name, bytes) => {
  expect([decodeText(bytes), await streamed(bytes)]).toEqual([TEXT, TEXT]);
});

it.each([
  ['not valid UTF-8 text', 2, Buffer.from('a\nZoë\n', 'latin1')],
  ['a zip archive', 1, Buffer.from('504b030400', 'hex')],
  ['UTF-32', 1, Buffer.from('fffe000061000000', 'hex')],
])('says that a file is %s, whole and as a stream', async (cause, line, bytes) => {
  const fault = expect.objectContaining({ message: expect.stringContaining(cause), line });
  expect(() => decodeText(bytes)).toThrow(fault);
  await expect(streamed(bytes)).rejects.toEqual(fault);
});

it('places a bad byte', () => {
  expect(() => decodeText(Buffer.from('a\r\nZoë', 'latin1'))).toThrow(expect.objectContaining({ line: 2, column: 3 }));
});
