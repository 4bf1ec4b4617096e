import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';

export interface SiteFile {
  readonly type: string;
  readonly bytes: Buffer;
  readonly gzipped: Buffer;
}

const BUILT = fileURLToPath(new URL('../../../../web', import.meta.url));
const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.woff2', 'font/woff2'],
]);

/** The built web app. A request picks from the files that the build made, so no path of a caller's reaches the disk. */
@Injectable()
export class Site {
  private readonly loaded = new Map<string, Promise<SiteFile>>();

  page(): Promise<SiteFile> {
    const path = join(BUILT, 'index.html');
    if (!existsSync(path)) throw new Failure('notFound', 'the web app has not been built: run `npm run build`');
    return read(path);
  }

  /** An asset's name holds a hash of its content, so it is read and compressed once. */
  asset(name: string): Promise<SiteFile> {
    const known = this.loaded.get(name);
    if (known) return known;
    const folder = join(BUILT, 'assets');
    if (!existsSync(folder) || !readdirSync(folder).includes(name))
      throw new Failure('notFound', 'the web app has no such file');
    const file = read(join(folder, name));
    this.loaded.set(name, file);
    return file;
  }
}

function read(path: string): Promise<SiteFile> {
  const bytes = readFileSync(path);
  const type = TYPES.get(extname(path)) ?? 'application/octet-stream';
  return promisify(gzip)(bytes).then((gzipped) => ({ type, bytes, gzipped }));
}
