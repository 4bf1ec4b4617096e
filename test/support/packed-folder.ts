import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';

/** Reads a `.tar.br` of plain files and folders, since the tests that use it may need nothing but Node. */
export function unpackFolder(file, folder) {
  const archive = brotliDecompressSync(readFileSync(file));
  for (let at = 0; archive[at];) {
    const field = (start, length) => archive.toString('latin1', at + start, at + start + length).split('\0')[0];
    const [name, size] = [field(0, 100), parseInt(field(124, 12), 8)];
    if (name.endsWith('/')) mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
    else writeFileSync(join(folder, name), archive.subarray(at + 512, at + 512 + size));
    at += 512 + Math.ceil(size / 512) * 512;
  }
}
