import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from '@jest/globals';
import { compileModel, filesUnder, judgeChange } from './index.js';
import { builtInModel, load, loadOverBuiltIn, probeFiles, type Files } from './model.fixture.js';

function judge(before: Files, after: Files) {
  const loaded = load(after);
  return judgeChange(compileModel(load(before).definition), compileModel(loaded.definition), loaded);
}

describe('a change to a custom aspect', () => {
  it.each([
    ['a: int', 'b: optional int, c: int = 1, /** Doc */ @Searchable = {} a: int'],
    ['a: enum E { X, Y } = "X"', 'a: enum E { Z, Y, X } = "Z"'],
    ['a: typeref A = string', 'a: typeref B = string'],
    ['next: optional Probe', 'next: optional Probe, b: optional int'],
  ])('may turn %s into %s', (before, after) => {
    expect(judge(probeFiles(before), probeFiles(after))).toEqual({
      refusals: [],
      baseBreaks: [],
      mustBeEmpty: [],
      mustFit: [],
    });
  });

  it.each([
    [
      'a: int',
      'a: int\nb: int',
      ':5:1: probe is not compatible with its previous schema: the new field "b" is required',
    ],
    ['a: optional int', '', 'the field "a" was removed from Probe'],
    ['a: int', 'a: long', 'the type of the field "a" changed from int to long'],
    ['a: int', 'a: optional int', 'was required and is now optional'],
    ['a: int = 1', 'a: int', 'was required with a default and is now required'],
    ['a: string', '@validate.strlen.max = 1 a: string', '@validate rule'],
    ['a: enum E { X, Y }', 'a: enum E { X }', 'the symbol Y was removed from E'],
    ['a: union[int]', 'a: union[int, string]', 'changed from union[int] to union[int, string]'],
    ['a: record A {}', 'a: record B {}', 'changed from t.A to t.B'],
    ['a: fixed F 1', 'a: fixed F 2', 'the size of F changed'],
    ['a: map[string, array[record R { x: int }]]', 'a: map[string, array[record R {\n x: string }]]', ':5:2: '],
  ])('may not turn %s into %s', (before, after, reason) => {
    expect(judge(probeFiles(before), probeFiles(after)).refusals).toEqual([expect.stringContaining(reason)]);
  });
});

it('refuses a new order of the fields of a key', () => {
  const ship = (fields: string) => ({
    'entity-registry.yml': 'entities: [{name: ship, keyAspect: k}]',
    'K.pdl': `@Aspect.name = "k" record K { ${fields} }`,
  });
  expect(judge(ship('a: string, b: string'), ship('b: string, a: string')).refusals).toEqual([
    expect.stringContaining('the key of ship changed from k(a, b) to k(b, a)'),
  ]);
});

it('lets an aspect go only if nothing is stored in it', () => {
  const unlisted = { ...probeFiles('a: int'), 'entity-registry.yml': 'id: probes\nentities:\n  - name: dataset' };
  expect(judge(probeFiles('a: int'), unlisted)).toMatchObject({
    refusals: [],
    mustBeEmpty: [
      {
        entityName: 'dataset',
        aspectName: 'probe',
        reason: expect.stringContaining('entity-registry.yml:3:5: dataset no longer has the aspect probe'),
      },
    ],
  });
});

describe('a model that restates the built-in one', () => {
  const core = fileURLToPath(new URL('../../../models/core', import.meta.url));
  const copy: Files = Object.fromEntries(
    filesUnder(core)
      .filter((file) => file.endsWith('.pdl'))
      .map((file) => [relative(core, file), readFileSync(file, 'utf8')]),
  );
  const withStatus = (fields: string): Files => ({
    ...Object.fromEntries(
      Object.entries(copy).map(([name, text]) => [
        `metadata-models/src/main/pegasus/${name}`,
        String(text).replace(/@Aspect = \{ "name": "status" \}\s*record Status/, 'record FormerStatus'),
      ]),
    ),
    'metadata-models/src/main/resources/entity-registry.yml':
      'entities:\n  - {name: tag, keyAspect: tagKey, searchGroup: primary, aspects: []}\nevents:\n',
    'acme/registry/entity-registry.yaml': 'id: acme',
    'li-utils/src/main/pegasus/Status.pdl': `namespace com.linkedin.common @Aspect.name = "status" record Status { ${fields} }`,
  });

  it('takes over from two source roots, and leaves its changes to be judged by stored values', () => {
    const loaded = loadOverBuiltIn(withStatus('removed: string'));
    const change = judgeChange(builtInModel, compileModel(loaded.definition), loaded);
    expect(change.refusals).toEqual([]);
    expect(change.baseBreaks).toContainEqual(expect.stringContaining('changed from boolean to string'));
    expect(change.mustFit.map(({ aspect }) => aspect.name)).toEqual(['status']);
  });

  it('keeps the built-in plugins, and only warns of a bad annotation', () => {
    const { definition, warnings } = loadOverBuiltIn(
      withStatus('@Searchable = {"/nowhere": {}} reasons: array[string]'),
    );
    expect(definition.plugins).toEqual(builtInModel.definition.plugins);
    expect(warnings).toEqual([expect.stringContaining('"/nowhere"')]);
  });
});
