import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { aspectHeader } from './annotations/aspect-header.js';
import { compileModel, loadModel, type LoadedModel, type Model } from './index.js';
import { discoverRegistries } from './load/discover.js';
import { readLayer, type Layer } from './load/layer.js';
import { assembleModel } from './load/load-model.js';

export type Files = Record<string, string | Buffer>;

const builtInLayers = discoverRegistries([]).map(readLayer);
const smallBase = builtInLayers.slice(0, 1).map(({ source, entities, declarations }): Layer => {
  const kept = entities.filter(({ name }) =>
    ['dataset', 'dataPlatform', 'schemaField', 'tag', 'corpuser'].includes(name),
  );
  const aspects = [undefined, 'status', 'ownership', ...kept.map(({ keyAspect }) => keyAspect)];
  return {
    source,
    entities: kept.map((entity) => ({ ...entity, aspects: entity.aspects.filter((name) => aspects.includes(name)) })),
    declarations: new Map(
      [...declarations].filter(([, { type }]) => aspects.some((name) => name === aspectHeader(type).name)),
    ),
  };
});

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

/** Like `loadModel`, but over a few of the built-in entity types and aspects, which is many times faster. */
export function load(files: Files): LoadedModel {
  return inFolder(files, (folder) => {
    const custom = discoverRegistries([folder]).filter(({ builtIn }) => !builtIn);
    return assembleModel([...smallBase, ...custom.map(readLayer)]);
  });
}

export function loadOverBuiltIn(files: Files): LoadedModel {
  return inFolder(files, (folder) => loadModel([folder]));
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

export const builtInModel = compileModel(assembleModel(builtInLayers).definition);
