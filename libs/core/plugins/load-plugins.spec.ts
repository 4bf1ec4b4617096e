import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { loadModel, type PluginEntry } from '#model/registry';
import type { Validator } from '#core/plugin-sdk';
import { loadPlugins } from './index.js';

const folder = mkdtempSync(join(tmpdir(), 'cadastre-plugins-'));
const save = (name: string, text: string): void => writeFileSync(join(folder, name), text);
save('entity-registry.yml', 'id: shop\nentities:\n  - name: dataset\n    aspects: []\n');
save('package.json', '{"type": "module"}');
afterAll(() => rmSync(folder, { recursive: true }));

const { definition } = loadModel([folder]);

function load(entry: Partial<PluginEntry>, folders = [folder]): ReturnType<typeof loadPlugins> {
  const targets = [{ entityName: 'dataset', aspectName: 'datasetProfile' }];
  const plugin = {
    kind: 'validator',
    name: 'rule',
    registryId: 'shop',
    operations: ['*'],
    targets,
    options: {},
    ...entry,
  } as const;
  return loadPlugins({ ...definition, plugins: [plugin] }, folders);
}

async function verdictOf(file: string): Promise<unknown> {
  const { all, missing } = await load({ file });
  expect(missing).toEqual([]);
  return (all[0]?.code as Validator).onRequest?.(undefined as never, undefined as never);
}

describe("a user's file", () => {
  it.each([
    [
      'named.ts',
      "import { entityTypeOf, type Validator } from 'cadastre/plugin';\nexport const rule: Validator = { onRequest: () => entityTypeOf('urn:li:tag:a') };",
    ],
    [
      'default.js',
      "import { entityTypeOf } from 'cadastre/plugin';\nexport default { onRequest: () => entityTypeOf('urn:li:tag:a') };",
    ],
    ['class.ts', "export class rule { private word = 'tag'; onRequest() { return this.word; } }"],
    [
      'common.cjs',
      "const { entityTypeOf } = require('cadastre/plugin');\nmodule.exports = { onRequest: () => entityTypeOf('urn:li:tag:a') };",
    ],
  ])('loads from a folder without node_modules: %s', async (file, text) => {
    save(file, text);
    expect(await verdictOf(file)).toBe('tag');
  });

  it.each(['ts', 'js'])('is read again after a save, with the .%s files that it imports', async (type) => {
    for (const word of ['before', 'after']) {
      save(`word-${type}.${type}`, `export const word = '${word}';`);
      save(
        `saved.${type}`,
        `import { word } from './word-${type}.js';\nexport const rule = { onRequest: () => word + ' ${word}' };`,
      );
      expect(await verdictOf(`saved.${type}`)).toBe(`${word} ${word}`);
    }
  });

  it.each([
    ['export const rule = {', /broken\.ts does not load: .*broken\.ts:1:21/],
    ['throw new Error("no licence");', /does not load: .*no licence/],
    ['export const rules = { onRequest() {} };', /does not export "rule"\. Did you mean "rules"\?/],
    ['export const rule = { onWrite() {} };', /exports no validator as "rule"/],
  ])('is reported missing, with the reason: %s', async (text, reason) => {
    save('broken.ts', text);
    expect(await load({ file: 'broken.ts' })).toMatchObject({ all: [], missing: [expect.stringMatching(reason)] });
  });

  it('that is a missing mutator fails reads, instead of showing what it might hide', async () => {
    const { all, missing } = await load({ kind: 'mutator', file: 'named.ts' }, []);
    expect(missing).toHaveLength(1);
    expect(() => all[0].code.onRead()).toThrow('lacks its code');
  });

  it('is reported missing by a process that was not given its folder', async () => {
    const { missing } = await load({ file: 'named.ts' }, []);
    expect(missing).toEqual([expect.stringMatching(/plugin "rule" of registry "shop": no --models folder/)]);
  });
});

it.each<[Partial<PluginEntry>, string]>([
  [{ name: 'rang' }, 'Did you mean "range"?'],
  [{ name: 'range', options: { field: 'rowCount' } }, 'give "min", "max" or both'],
  [{ name: 'range', options: { field: 'rowCont', min: 0 } }, 'no field "rowCont". Did you mean "rowCount"?'],
  [{ name: 'range', options: { field: 'messageId', min: 0 } }, 'is of type string'],
  [{ name: 'pattern', options: { field: 'messageId', pattern: '(' } }, 'Invalid regular expression'],
  [{ name: 'required', options: {} }, 'give "field" or "fields"'],
])('refuses the built-in entry %j', async (entry, reason) => {
  expect((await load(entry)).missing).toEqual([expect.stringContaining(reason)]);
});
