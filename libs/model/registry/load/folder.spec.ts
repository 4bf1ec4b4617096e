import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { readSource } from './folder.js';

const folder = mkdtempSync(join(tmpdir(), 'model-files-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(bytes: Buffer) {
  writeFileSync(join(folder, 'f.pdl'), bytes);
  return readSource(join(folder, 'f.pdl'));
}

describe('files as editors save them', () => {
  const text = '/** Größe\n * zwei */\nrecord R {\n  a: int\n}\n';
  const utf16 = (content: string) => Buffer.from(content, 'utf16le');

  it.each([
    ['a byte order mark', Buffer.from(`\ufeff${text}`)],
    ['CRLF', Buffer.from(text.replaceAll('\n', '\r\n'))],
    ['CR', Buffer.from(text.replaceAll('\n', '\r'))],
    ['UTF-16LE', utf16(`\ufeff${text}`)],
    ['UTF-16BE', utf16(`\ufeff${text}`).swap16()],
    ['UTF-16LE without a mark', utf16(text)],
  ])('reads %s', (_name, bytes) => {
    expect(read(bytes).text).toBe(text);
  });

  it('points at the first byte of another encoding', () => {
    expect(() => read(Buffer.from(text, 'latin1'))).toThrow('f.pdl:1:7: not valid UTF-8 text');
  });
});
