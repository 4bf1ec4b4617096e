import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { parseJson, stringifyJson } from '#base/json';
import { compileModel, findRegistries, loadModel, type ModelDefinition } from '../index.js';
import { aspectOf, builtInModel, inFolder, load, loadOverBuiltIn, probeFiles, type Files } from '../model.fixture.js';

const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const custom = ({ registries }: ModelDefinition) =>
  registries.filter(({ builtIn }) => !builtIn).map(({ id, version }) => `${id} ${version}`);
const modelOf = (files: Files) => compileModel(load(files).definition);
const KEY = 'namespace t @Aspect = {"name": "shipKey"} record ShipKey { id: string }';
const SHIP = 'entities:\n  - name: ship\n    keyAspect: shipKey\n    aspects: [ownership]\n';

describe('a custom registry', () => {
  it('adds aspects to built-in entity types, and entity types that use built-in aspects', () => {
    const model = modelOf({ ...under('a', probeFiles('x: int')), 'b/entity-registry.yaml': SHIP, 'b/Key.pdl': KEY });
    expect([...(model.entity('DATASET')?.aspects.keys() ?? [])]).toEqual(
      expect.arrayContaining(['datasetKey', 'status', 'probe']),
    );
    expect([...(model.entity('ship')?.aspects.keys() ?? [])]).toEqual(['shipKey', 'ownership']);
    expect(custom(model.definition)).toEqual(['b 0.0.0-dev', 'probes 0.0.0-dev']);
  });

  it("may extend another's entity type, whichever comes first", () => {
    const model = modelOf({
      'a/entity-registry.yml': 'entities: [{name: ship, aspects: [status]}]',
      'b/entity-registry.yml': SHIP,
      'b/Key.pdl': KEY,
    });
    expect(model.entity('ship')?.aspects.has('status')).toBe(true);
  });

  it('is the same model in any folder, and after a trip through the log', () => {
    const { definition } = load(probeFiles('x: long = 9007199254740993'));
    const logged = parseJson(stringifyJson(definition)) as unknown as ModelDefinition;
    expect(compileModel(logged).fingerprint).toBe(modelOf(probeFiles('x: long = 9007199254740993')).fingerprint);
    expect(compileModel(logged).fingerprint).not.toBe(modelOf(probeFiles('x: long = 9007199254740992')).fingerprint);
  });

  it('loads from the layout of a Gradle project, without what a build leaves', () => {
    const { 'entity-registry.yml': registry = '', 'Probe.pdl': pdl = '' } = probeFiles('x: int');
    const files = {
      'build.gradle': '',
      'registry/entity-registry.yaml': registry,
      'src/main/pegasus/t/Probe.pdl': pdl,
      'build/t/Probe.pdl': pdl,
      'src/test/Bad.pdl': '?',
      '._Probe.pdl': '?',
    };
    expect(modelOf(files).aspects.has('probe')).toBe(true);
  });

  it('applies every version in order, named by its folders', () => {
    const files = {
      ...under('dq/0.0.10', probeFiles('x: int, y: optional int')),
      ...under('dq/0.0.9', probeFiles('x: int')),
      ...under('dq/0.0.9-rc1', probeFiles('x: int')),
    };
    const model = modelOf(files);
    expect(custom(model.definition)).toEqual(['dq 0.0.9-rc1', 'dq 0.0.9', 'dq 0.0.10']);
    expect(aspectOf(model, 'probe').record.fields).toHaveLength(2);
    inFolder(files, (folder) => {
      expect(findRegistries([folder]).dq).toBe(join(folder, 'dq/0.0.10'));
      expect(findRegistries([folder], [{ id: 'dq', version: '0.0.9', builtIn: false }]).dq).toBe(
        join(folder, 'dq/0.0.9'),
      );
    });
  });

  it('refuses a version that breaks the one before it, or a built-in type', () => {
    expect(() => load({ ...under('dq/1.0', probeFiles('x: int')), ...under('dq/2.0', probeFiles('x: long')) })).toThrow(
      /2\.0.Probe\.pdl:4:1: probe is not compatible/,
    );
    expect(() => load(probeFiles('x: int', '@Aspect = {"name": "status"} record Mine {}'))).toThrow(
      'status is not compatible',
    );
  });

  it('counts a folder once if it is given twice, and takes an empty one', () => {
    inFolder(probeFiles('x: int'), (folder) =>
      expect(custom(loadModel([folder, `${folder}/`]).definition)).toEqual(['probes 0.0.0-dev']),
    );
    expect(loadOverBuiltIn({}).definition).toEqual(builtInModel.definition);
  });

  it('warns of an aspect that no entity type lists', () => {
    expect(load({ 'entity-registry.yml': 'id: x', 'Key.pdl': KEY }).warnings).toEqual([
      expect.stringContaining('Key.pdl:1:50: no entity-registry.yml lists the aspect "shipKey"'),
    ]);
  });

  it('reads a registry file in UTF-16 with CRLF', () => {
    const registry = Buffer.from(`\ufeff${SHIP.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(modelOf({ 'entity-registry.yml': registry, 'Key.pdl': KEY }).entities.has('ship')).toBe(true);
  });
});

describe('Avro schemas', () => {
  const avro = (fields: unknown[]) => ({
    'entity-registry.yml': probeFiles('')['entity-registry.yml'] ?? '',
    'Probe.avsc': JSON.stringify(
      { type: 'record', name: 'Probe', namespace: 'com.linkedin.pegasus2avro.t', Aspect: { name: 'probe' }, fields },
      undefined,
      1,
    ),
  });

  it('become the types that PDL would state', () => {
    const discriminator = { name: 'fieldDiscriminator', type: { type: 'enum', name: 'Which', symbols: ['id'] } };
    const model = modelOf(
      avro([
        { name: 'note', type: ['null', 'string'], default: null, Searchable: {} },
        { name: 'owners', type: { type: 'array', items: 'string' }, Urn: 'Urn', urn_is_array: true },
        {
          name: 'cost',
          type: { type: 'record', name: 'Cost', fields: [{ name: 'id', type: ['null', 'double'] }, discriminator] },
        },
        { name: 'size', type: ['long', 'string'], default: 1 },
      ]),
    );
    const aspect = aspectOf(model, 'probe');
    expect([aspect.record.name, aspect.searchFields[0]?.fieldName, aspect.record.fields[3]?.default]).toEqual([
      'com.linkedin.t.Probe',
      'note',
      { long: 1 },
    ]);
    expect(aspect.check({ owners: ['ada'], cost: { id: 1 } }).problems.map(({ path }) => path)).toEqual(['owners[0]']);
  });

  it('have their mistakes located', () => {
    expect(() => load(avro([{ name: 'a', type: 'strng' }]))).toThrow('Probe.avsc:9:3: unknown type "strng"');
  });
});

describe('plugin entries', () => {
  const withPlugins = (entries: string, code = 'export const rule = {};') => ({
    'entity-registry.yml': `id: p\nplugins:\n  aspectPayloadValidators:\n${entries}`,
    'plugins/rule.ts': code,
  });
  const own = (files: Files) => load(files).definition.plugins.filter(({ registryId }) => registryId === 'p');
  const RULE = '    - {className: rule, file: plugins/rule.ts}\n';

  it('match everything unless they say otherwise, and only if enabled', () => {
    const narrow =
      '    - {className: range, supportedOperations: [upsert], supportedEntityAspectNames: [{entityName: DataSet, aspectName: status}], options: {min: 0}}\n';
    expect(own(withPlugins(`${RULE}${narrow}    - {className: off, enabled: false}`))).toMatchObject([
      {
        kind: 'validator',
        name: 'rule',
        file: 'plugins/rule.ts',
        operations: ['*'],
        targets: [{ entityName: '*', aspectName: '*' }],
      },
      {
        name: 'range',
        operations: ['UPSERT'],
        targets: [{ entityName: 'dataset', aspectName: 'status' }],
        options: { min: 0 },
      },
    ]);
  });

  it('change the model when their code changes, or code beside it, but not its test', () => {
    const hash = (files: Files) => own({ ...withPlugins(RULE), ...files })[0]?.codeHash;
    expect(
      new Set([
        hash({}),
        hash({ 'plugins/rule.ts': '' }),
        hash({ 'plugins/limits.ts': '1' }),
        hash({ 'plugins/rule.test.js': '1' }),
      ]).size,
    ).toBe(3);
  });

  it('change the model when a file that they import changes, wherever it is, but not other data', () => {
    const files = {
      ...withPlugins(RULE, "import { limit } from '../lib/limit.js';"),
      'lib/limit.ts': "export const limit = require('./limit.json');",
      'lib/limit.json': '1',
    };
    const hash = (saved: Files) => own({ ...files, ...saved })[0]?.codeHash;
    expect(hash({ 'lib/limit.ts': '' })).not.toBe(hash({}));
    expect(hash({ 'lib/limit.json': '2' })).not.toBe(hash({}));
    expect(hash({ 'plugins/proposals.json': '[]' })).toBe(hash({}));
  });

  it('are skipped with one warning if they name Java classes', () => {
    const loaded = load(
      withPlugins(
        '    - {className: com.acme.One, packageScan: [com.acme], spring: {enabled: true}}\n    - {className: com.acme.Two}',
      ),
    );
    expect(loaded.warnings).toEqual([
      expect.stringContaining('entity-registry.yml:2:1: skipped 2 Java plugin entries'),
    ]);
    expect(loaded.definition.plugins).toEqual([]);
  });

  it.each([
    ['{className: rule, file: plugins/gone.ts}', ":4:25: cannot read the plugin's file"],
    ['{className: range, option: {}}', ':4:26: unknown key "option". Did you mean "options"?'],
    [
      '{className: range, supportedOperations: [WRITE]}',
      ':4:48: plugins.aspectPayloadValidators[0].supportedOperations[0]: expected one of',
    ],
    [
      '{className: range, supportedEntityAspectNames: [{entityName: tag, aspectName: statuss}]}',
      'tag has no aspect "statuss". Did you mean "status"?',
    ],
  ])('refuse %s', (entry, message) => {
    expect(() => load(withPlugins(`    - ${entry}`))).toThrow(message);
  });
});

describe('a mistake', () => {
  it.each([
    ['entites: []', KEY, 'entity-registry.yml:1:1: unknown key "entites". Did you mean "entities"?'],
    ['entities:\n  - name: [', KEY, 'entity-registry.yml:2:'],
    ['', KEY, 'entity-registry.yml:1:1: expected a mapping with the keys id and entities'],
    ['entities:\n  - name: Ship', KEY, ':2:5: entities[0].name: an entity name starts with a small letter'],
    [
      'entities:\n  - name: datset',
      KEY,
      ':2:5: "datset" is a new entity type, so it needs a keyAspect. Did you mean "dataset"?',
    ],
    ['entities:\n  - name: tag\n    keyAspect: shipKey', KEY, ':3:5: the key aspect of tag is tagKey'],
    [
      SHIP.replace('ownership', 'Ownership'),
      KEY,
      ':4:15: no record has the @Aspect name "Ownership". Did you mean "ownership"?',
    ],
    [SHIP.replace('ownership', 'status, status'), KEY, ':4:23: ship lists the aspect "status" twice'],
    ['events: &a [*a]', KEY, 'entity-registry.yml:1:1: '],
    [SHIP, KEY.replace('string', 'int'), 'Key.pdl:1:60: id is part of the URN of ship'],
    [SHIP, KEY.replace('string', 'string = 1'), 'the default of id does not fit its type'],
    [SHIP, `${KEY}\nenum ShipKey {}`, 'Key.pdl:2:6: t.ShipKey is already declared at'],
    [SHIP, `${KEY}\n@Aspect = {"name": "shipKey"} record B {}`, 't.ShipKey is already the aspect "shipKey"'],
    [
      SHIP,
      `${KEY}\n@Aspect = {"name": "b", "type": "timeseries"} record B {}`,
      'Key.pdl:2:54: a timeseries aspect needs the field timestampMillis',
    ],
  ])('is refused with its file, line and reason (%#)', (registry, pdl, message) => {
    expect(() => load({ 'entity-registry.yml': registry, 'Key.pdl': pdl })).toThrow(message);
  });

  it('is refused when two registries have one id, or a folder does not exist', () => {
    expect(() => load({ 'a/entity-registry.yml': 'id: x', 'b/entity-registry.yml': 'id: x' })).toThrow(
      'is the registry "x" too',
    );
    expect(() => loadModel(['no/such/folder'])).toThrow('no/such/folder: cannot read this model folder');
  });
});
