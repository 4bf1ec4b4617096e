import { statfs } from 'node:fs/promises';

export const NO_SPACE = 'No space left on device';
const MIN_FREE_BYTES = 1024 * 1024;

/** With the code that Postgres gives a full disk. */
export function diskFull(folder: string): Error {
  const message = `the disk that holds ${folder} is full (${NO_SPACE}): free some space on it`;
  return Object.assign(new Error(message), { code: '53100' });
}

export async function requireSpace(folder: string): Promise<void> {
  const { blocks, bavail, bfree, bsize } = await statfs(folder);
  const free = process.getuid?.() === 0 ? bfree : bavail;
  // Some network file systems report no size at all.
  if (blocks > 0 && free * bsize < MIN_FREE_BYTES) throw diskFull(folder);
}
