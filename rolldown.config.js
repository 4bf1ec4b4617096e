// Joins the compiled `cadastre` command into a few files, since finding and loading 3,000 modules would take most of each start.
// It reads what tsc wrote, so decorators mean the same here as in the tests.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { defineConfig } from 'rolldown';

const DIST = resolve('dist');
const BUNDLE = resolve('dist/bundle');

const LOADED_AS_INSTALLED = [
  // They read native code, WebAssembly or other files of their own.
  'better-sqlite3',
  '@electric-sql/pglite',
  'jiti',
  'pg',
  // libs/server/kafka-client patches its modules.
  'kafkajs',
  // Large, and imported only by those who use it.
  '@opensearch-project/opensearch',
];

const WORKER_URL = /new URL\('([^']*worker\.js)', import\.meta\.url\)/g;

/** Gives each worker's script a bundle of its own. Any other `import.meta.url` goes on naming the module's own file in dist/. */
const keepLocations = {
  name: 'keep-locations',
  transform: {
    filter: { code: 'import.meta.url' },
    handler(code, file) {
      if (!file.startsWith(DIST + sep)) return null;
      const original = `new URL('${relative(BUNDLE, file).replaceAll(sep, '/')}', import.meta.url).href`;
      const bundled = (script) => {
        const id = resolve(dirname(file), script);
        const fileName = `${basename(dirname(id))}.${basename(id)}`;
        this.emitFile({ type: 'chunk', id, fileName });
        return `new URL('./${fileName}', import.meta.url)`;
      };
      const locations = new RegExp(`${WORKER_URL.source}|import\\.meta\\.url`, 'g');
      return code.replace(locations, (_all, script) => (script ? bundled(script) : original));
    },
  },
};

/** The packages' licences ask that their notices go with each copy of their code. */
const keepLicences = {
  name: 'keep-licences',
  generateBundle(_options, files) {
    const folders = Object.values(files)
      .flatMap(({ moduleIds = [] }) => moduleIds)
      .flatMap((id) => /^[^\0]*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []);
    const notices = [...new Set(folders)].sort().map((folder) => {
      const read = (file) => readFileSync(join(folder, file), 'utf8');
      const { name, version, license } = JSON.parse(read('package.json'));
      const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
      return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
    });
    this.emitFile({ type: 'asset', fileName: 'LICENSES.txt', source: notices.join('\n\n----\n\n') });
  },
};

export default defineConfig({
  input: 'dist/apps/cli/src/run.js',
  platform: 'node',
  external: LOADED_AS_INSTALLED.map((name) => new RegExp(`^${name}(/|$)`)),
  plugins: [keepLocations, keepLicences],
  // Nest names optional packages that are not installed.
  onLog: (level, log, print) =>
    (log.code === 'UNRESOLVED_IMPORT' && log.id?.includes('node_modules')) || print(level, log),
  // TypeORM knows a migration by the name of its class.
  output: { dir: BUNDLE, cleanDir: true, keepNames: true, comments: { legal: true, annotation: false, jsdoc: false } },
});
