import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { Failure, messageOf } from '#base/errors';
import { PACKAGE_ROOT } from '#server/settings';
import { print } from '../terminal/print.js';

const TEMPLATE = join(PACKAGE_ROOT, 'examples', 'model-starter');

export async function newModel(folder: string): Promise<void> {
  try {
    scaffold(folder);
  } catch (error) {
    throw new Failure('invalid', `cannot start a model in ${folder}: ${messageOf(error)}`);
  }
  await print(
    [
      `Created ${folder}: the aspect serviceLevel on datasets, a validator and its test.`,
      '',
      '  Check it:  cadastre model check DIR',
      '  Test it:   npm test --prefix DIR',
      '  Serve it:  cadastre serve --models DIR',
    ].map((line) => line.replace(/DIR$/, () => shellWord(folder))),
  );
}

function scaffold(folder: string): void {
  mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).some((name) => name !== '.git')) throw new Error('it is not empty');
  cpSync(TEMPLATE, folder, { recursive: true });

  const id =
    basename(resolve(folder))
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-|-$/g, '') || 'model';
  const registry = join(folder, 'entity-registry.yml');
  writeFileSync(registry, readFileSync(registry, 'utf8').replace(/^id: .*/m, `id: '${id}'`));

  const cadastre = `file:${relative(realpathSync(folder), PACKAGE_ROOT).replaceAll('\\', '/')}`;
  const manifest = {
    name: id,
    private: true,
    type: 'module',
    scripts: { test: 'node --test' },
    devDependencies: { cadastre },
  };
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, undefined, 2)}\n`);
  writeFileSync(join(folder, '.gitignore'), 'node_modules\n');
  // The link that `npm install` would make, so that the test runs and an editor finds the SDK's types at once.
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(PACKAGE_ROOT, join(folder, 'node_modules', 'cadastre'), 'junction');
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
