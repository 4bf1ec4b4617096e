import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** Puts an empty embedded database into a data folder. Creating one costs seconds and copying one does not, so tests share the first. */
export function copyBlankDatabase(root, data) {
  const version = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).dependencies['@electric-sql/pglite'];
  const cache = join(root, '.cache');
  const blank = join(cache, `blank-pglite-${version}`);
  if (!existsSync(blank)) {
    mkdirSync(cache, { recursive: true });
    const draft = mkdtempSync(`${blank}-`);
    const create = `import('#storage/postgres/embedded').then(async (lib) => (await lib.openEmbeddedPostgres(process.argv[1])).close())`;
    execFileSync(process.execPath, ['-e', create, draft], { cwd: root });
    if (existsSync(blank)) rmSync(draft, { recursive: true });
    else renameSync(draft, blank);
  }
  cpSync(blank, join(data, 'postgres'), { recursive: true });
}
