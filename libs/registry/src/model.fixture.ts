import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { compileModel, type LoadedModel, loadModel, type Model } from './index.js';
import { discoverRegistries } from './load/discover.js';
import { readLayer } from './load/layer.js';
import { assembleModel } from './load/load-model.js';

export type Files = Record<string, string | Buffer>;

const builtInLayers = discoverRegistries([]).map(readLayer);

export function inFolder<T>(files: Files, use: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), 'cadastre-model-'));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Like `loadModel`, but the built-in files are parsed only once. */
export function load(files: Files): LoadedModel {
  return inFolder(files, (folder) => {
    const custom = discoverRegistries([folder]).filter(({ builtIn }) => !builtIn);
    return assembleModel([...builtInLayers, ...custom.map(readLayer)]);
  });
}

/** A registry that gives datasets the aspect `probe`, which has these fields. */
export function probeFiles(fields: string, declarations = ''): Files {
  return {
    'entity-registry.yml': 'id: probes\nentities:\n  - name: dataset\n    aspects: [probe]\n',
    'Probe.pdl': `namespace t\nimport com.linkedin.common.Urn\n@Aspect = {"name": "probe"} record Probe {\n${fields}\n}\n${declarations}`,
  };
}

export function probe(fields: string, declarations = '') {
  return aspectOf(compileModel(load(probeFiles(fields, declarations)).definition), 'probe');
}

export function aspectOf(model: Model, name: string) {
  const aspect = model.aspects.get(name);
  if (!aspect) throw new Error(`no aspect ${name}`);
  return aspect;
}

export const builtInModel = compileModel(loadModel([]).definition);
