import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { mcp } from './server.js';

/** The files under a folder that hold a text. A running database may remove one meanwhile. */
export function filesHolding(folder, text) {
  const holds = (path) => {
    try {
      return readFileSync(path).includes(text);
    } catch (error) {
      if (error.code === 'ENOENT') return false;
      throw error;
    }
  };
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter(holds)
    .map((path) => relative(folder, path));
}

/** Versions of a tag: a short value twice, so that ANALYZE keeps it, and one in TOAST, too random to be compressed out of a search. */
export function leak(urn, secret) {
  const noise = () => randomBytes(4000).toString('base64');
  return [secret, `${noise()} ${secret} ${noise()} ${secret}`, secret].map((description) =>
    mcp(urn, 'tagProperties', { name: 'leak', description }, { systemMetadata: { properties: { note: secret } } }),
  );
}
