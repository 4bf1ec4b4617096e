import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { parseJson, stringifyJson, type Json, type JsonObject } from '#base/json';
import { add, column, dataset, patched, remove, stamp } from './patch.fixture.js';

const tag = (name: string, source?: string): JsonObject => ({
  tag: `urn:li:tag:${name}`,
  ...(source && { attribution: { ...stamp, source } }),
});
const user = 'urn:li:corpuser:a';
const term = 'urn:li:glossaryTerm:t';
const chart = 'urn:li:chart:(looker,1)';
const source = 'urn:li:dataHubAction:sync';
const stamps = { created: stamp, lastModified: stamp };
const generic = (arrayPrimaryKeys: JsonObject, ...patch: Json[]): JsonObject => ({ arrayPrimaryKeys, patch });

describe('a plain patch', () => {
  const edge = { destinationUrn: dataset('a') };
  const upstream = { dataset: dataset('a'), type: 'COPY' };
  const prompt = { id: '7', title: 'Who?', type: 'STRUCTURED_PROPERTY' };
  const property = { propertyUrn: 'urn:li:structuredProperty:p', values: [{ string: 'x' }] };

  it.each<[string, JsonObject[], JsonObject]>([
    [
      'ownership',
      [add(['owners', user, 'NONE'], {})],
      { owners: [{ owner: user, type: 'NONE' }], lastModified: stamp },
    ],
    ['globalTags', [add(['tags', 'urn:li:tag:a'], tag('a'))], { tags: [tag('a')] }],
    ['glossaryTerms', [add(['terms', term], { urn: term })], { terms: [{ urn: term }], auditStamp: stamp }],
    ['domains', [add(['domains', 'urn:li:domain:d'], 'urn:li:domain:d')], { domains: ['urn:li:domain:d'] }],
    ['structuredProperties', [add(['properties', property.propertyUrn], property)], { properties: [property] }],
    [
      'documentation',
      [add(['documentations', ''], { documentation: 'x' })],
      { documentations: [{ documentation: 'x' }] },
    ],
    ['siblings', [add(['siblings', dataset('a')], dataset('a'))], { siblings: [dataset('a')], primary: false }],
    ['status', [], { removed: false }],
    [
      'datasetProperties',
      [add(['customProperties', 'a/b'], '1'), add(['tags', '7'], '7')],
      { customProperties: { 'a/b': '1' }, tags: ['7'] },
    ],
    [
      'editableSchemaMetadata',
      [add(['editableSchemaFieldInfo', 'id', 'glossaryTerms', 'terms', term], { urn: term })],
      {
        ...stamps,
        editableSchemaFieldInfo: [{ fieldPath: 'id', glossaryTerms: { terms: [{ urn: term }], auditStamp: stamp } }],
      },
    ],
    [
      'upstreamLineage',
      [add(['upstreams', dataset('a')], upstream)],
      { upstreams: [upstream], fineGrainedLineages: [] },
    ],
    [
      'dataJobInputOutput',
      [
        add(['inputDatasetEdges', dataset('a')], edge),
        add(['inputDatasetFields', column('a')], {}),
        add(['outputDatasetFields'], [{ destinationUrn: column('b') }]),
      ],
      {
        inputDatasets: [],
        inputDatasetEdges: [edge],
        inputDatasetFields: [column('a')],
        outputDatasetFields: [column('b')],
      },
    ],
    [
      'chartInfo',
      [add(['inputs', dataset('a')], dataset('a'))],
      { title: '', lastModified: stamps, inputs: [{ string: dataset('a') }] },
    ],
    [
      'dashboardInfo',
      [add(['charts', chart], chart), add(['title'], 'Sales')],
      { title: 'Sales', charts: [chart], chartEdges: [] },
    ],
    ['dataProductProperties', [add(['assets', dataset('a')], edge)], { assets: [edge] }],
    [
      'formInfo',
      [add(['prompts', '7'], prompt), add(['actors', 'users', user], user)],
      { name: '', prompts: [prompt], actors: { users: [user] } },
    ],
    [
      'propertyDefinition',
      [
        add(['allowedValues', '1.0'], { value: { double: 1 } }),
        add(['allowedValues', '2.0'], { value: { double: 2 } }),
      ],
      { qualifiedName: '', entityTypes: [], allowedValues: [{ value: { double: 1 } }, { value: { double: 2 } }] },
    ],
    ['dataFlowInfo', [add(['name'], 'etl')], { name: 'etl', customProperties: {} }],
    ['dataJobInfo', [add(['name'], 'load'), add(['type'], { string: 'SQL' })], { name: 'load', customProperties: {} }],
    ['editableDatasetProperties', [add(['description'], 'x')], { description: 'x' }],
    ['editableContainerProperties', [add(['description'], 'x')], { description: 'x' }],
    ['editableMlModelGroupProperties', [add(['description'], 'x')], { description: 'x' }],
    ['subTypes', [add(['typeNames', 'View'], 'View')], { typeNames: ['View'] }],
  ])('creates %s, and changes nothing when repeated later', (aspect, patch, expected) => {
    const value = patched(aspect, undefined, patch);
    expect(value).toMatchObject(expected as Record<string, unknown>);
    expect(patched(aspect, value, { patch }, 2000)).toEqual(value);
  });

  it('edits versionProperties, but cannot invent them', () => {
    const stored = { versionSet: 'urn:li:versionSet:(a,dataset)', version: { versionTag: '1' }, sortId: 'A' };
    expect(patched('versionProperties', stored, [add(['comment'], 'x')])).toEqual({ ...stored, comment: 'x' });
    expect(() => patched('versionProperties', undefined, [add(['comment'], 'x')])).toThrow('versionSet');
  });

  it('keeps the tags that it puts on five columns', () => {
    const columns = ['10', '9', 'a/b', '~', '__proto__'];
    const patch = columns.map((name) =>
      add(['editableSchemaFieldInfo', name, 'globalTags', 'tags', 'urn:li:tag:a'], tag('a')),
    );
    const value = patch.reduce<JsonObject | undefined>(
      (last, one) => patched('editableSchemaMetadata', last, [one]),
      undefined,
    );
    expect(value?.editableSchemaFieldInfo).toEqual(
      columns.map((fieldPath) => ({ fieldPath, globalTags: { tags: [tag('a')] } })),
    );
  });

  it('tags a column of schemaMetadata by the path that the Python builder sends', () => {
    const field = { fieldPath: 'id', nativeDataType: 'int', type: { type: { 'com.linkedin.schema.NumberType': {} } } };
    const platformSchema = { 'com.linkedin.schema.Schemaless': {} };
    const stored = {
      schemaName: 't',
      platform: 'urn:li:dataPlatform:hive',
      version: 0,
      hash: '',
      platformSchema,
      fields: [field],
    };
    const patch = [add(['schemaFieldInfo', 'id', 'globalTags', 'tags', 'urn:li:tag:a'], tag('a'))];
    expect(patched('schemaMetadata', stored, patch)).toEqual({
      ...stored,
      fields: [{ ...field, globalTags: { tags: [tag('a')] } }],
    });
  });

  it('keeps every stored input of a chart', () => {
    const stored = {
      title: 'a',
      description: '',
      lastModified: stamps,
      inputs: ['a', 'b', 'c'].map((name) => ({ string: dataset(name) })),
    };
    expect(patched('chartInfo', stored, [remove('inputs', dataset('b'))]).inputs).toEqual([
      stored.inputs[0],
      stored.inputs[2],
    ]);
  });

  it('leaves no trace of removing what is absent', () => {
    const stored = { editableSchemaFieldInfo: [] };
    const patch = [
      remove('editableSchemaFieldInfo', 'id', 'globalTags', 'tags', 'urn:li:tag:a'),
      remove('deleted', 'time'),
    ];
    expect(patched('editableSchemaMetadata', stored, patch)).toEqual(stored);
  });

  it('takes a whole list as it is, and lets a key in the value win over the path', () => {
    const patch = [add(['tags'], [tag('b'), tag('b')]), add(['tags', 'urn%3Ali%3Atag%3Aa'], tag('a'))];
    expect(patched('globalTags', { tags: [tag('z')] }, patch)).toEqual({ tags: [tag('b'), tag('b'), tag('a')] });
  });

  it('runs test, copy, move and replace', () => {
    const patch = [
      { op: 'test', path: '/name', value: 'a' },
      { op: 'copy', from: '/name', path: '/customProperties/was' },
      { op: 'move', from: '/description', path: '/qualifiedName' },
      { op: 'replace', path: '/name', value: 'b' },
    ];
    expect(patched('datasetProperties', { name: 'a', description: 'd' }, patch)).toEqual({
      name: 'b',
      qualifiedName: 'd',
      customProperties: { was: 'a' },
    });
  });

  it('treats __proto__ as a key like any other', () => {
    const value = patched('datasetProperties', {}, [
      add(['customProperties', '__proto__'], 'x'),
      add(['constructor', 'prototype', 'y'], 1),
    ]);
    expect(stringifyJson(value)).toBe('{"customProperties":{"__proto__":"x"},"constructor":{"prototype":{"y":1}}}');
    expect({}).not.toHaveProperty('y');
  });
});

describe('a generic patch', () => {
  const bySource = { tags: ['attribution␟source', 'tag'] };
  const stored = { tags: [tag('a', source), tag('b'), tag('a'), tag('c', source)] };

  it('tells items apart by an empty key', () => {
    expect(patched('globalTags', stored, generic(bySource, remove('tags', '', 'urn:li:tag:a'))).tags).toEqual(
      stored.tags.toSpliced(2, 1),
    );
  });

  it('removes everything beneath a short path', () => {
    const patch = generic({ tags: ['tag', 'attribution␟source'] }, remove('tags', 'urn:li:tag:a'));
    expect(patched('globalTags', stored, patch).tags).toEqual([tag('b'), tag('c', source)]);
  });

  it('replaces the items of one source with a map of them', () => {
    const patch = generic(
      bySource,
      add(['tags', source], { 'urn:li:tag:c': tag('c', source), 'urn:li:tag:d': tag('d', source) }),
    );
    expect(patched('globalTags', stored, patch).tags).toEqual([tag('b'), tag('a'), tag('c', source), tag('d', source)]);
  });

  it('addresses an array without keys by index', () => {
    const patch = [add(['path', '-'], { id: 'c' }), add(['path', '0'], { id: 'a' }), add(['path', '1', 'id'], 'B')];
    expect(patched('browsePathsV2', { path: [{ id: 'b' }] }, { forceGenericPatch: true, patch })).toEqual({
      path: ['a', 'B', 'c'].map((id) => ({ id })),
    });
  });

  it('empties a keyed array that is removed', () => {
    expect(patched('globalTags', stored, generic(bySource, remove('tags')))).toEqual({ tags: [] });
  });
});

describe('a bad patch', () => {
  const doubling = Array.from({ length: 40 }, (_, at) => ({ op: 'copy', from: '', path: `/c${at}` }));

  it.each<[Json, string]>([
    ['[]', 'a patch is a list of operations'],
    [{ patch: [], arrayPrimaryKeys: { tags: 'tag' } }, '"arrayPrimaryKeys" of "tags"'],
    [[add(['x'], 1), { op: 'append', path: '/tags' }], 'patch operation 1 at "/tags": "op" must be'],
    [[{ op: 'add', path: 'tags', value: [] }], 'starts with "/"'],
    [[{ op: 'add', path: '/tags' }], '"value" is missing'],
    [[{ op: 'replace', path: '/tags/urn:li:tag:z', value: tag('z') }], 'nothing to replace'],
    [[{ op: 'test', path: '/tags', value: [] }], 'the test failed'],
    [[add(['tags', 'urn:li:tag:a'], 'a')], 'must be an object'],
    [[add(['tags', '', 'urn:li:tag:b'], tag('b'))], '"urn:li:tag:b" is not a field of tags'],
    [[add(['tags', 'urn:li:tag:a', 'tag', 'x'], 1)], 'holds a single value'],
    [{ forceGenericPatch: true, patch: [add(['tags', '5'], tag('b'))] }, 'past the end'],
    [[add(Array<string>(200).fill('a'), 1)], 'more than 128 levels'],
    [[add(['x'], 'x'.repeat(2 ** 20)), ...doubling], 'copies more than'],
  ])('is refused with its cause (%#)', (patch, cause) => {
    expect(() => patched('globalTags', { tags: [tag('a')] }, patch)).toThrow(cause);
  });

  it('never fails in any other way', () => {
    const path = fc
      .array(fc.constantFrom('upstreams', 'fineGrainedLineages', '0', '-', '', '__proto__', 'NONE'), { maxLength: 6 })
      .map((all) => all.map((one) => `/${one}`).join(''));
    const operation = fc.record({
      op: fc.constantFrom('add', 'remove', 'replace', 'move', 'copy', 'test'),
      path,
      from: path,
      value: fc.jsonValue({ maxDepth: 2 }),
    });
    const property = fc.property(fc.array(operation, { maxLength: 4 }), fc.boolean(), (patch, forceGenericPatch) => {
      try {
        patched('upstreamLineage', undefined, parseJson(JSON.stringify({ patch, forceGenericPatch })));
      } catch (error) {
        expect((error as Error).message).toMatch(/^(patch operation \d|schema: )/);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

it('changes only the keys that it names, moves nothing else, and gives an equal value when repeated', () => {
  const name = fc.constantFrom('a', 'b', '1', '0', 'x/y', '~');
  const storedTags = fc.array(fc.tuple(name, fc.constantFrom(undefined, source)).map(([n, s]) => tag(n, s)));
  const property = fc.property(storedTags, fc.array(fc.tuple(name, fc.boolean())), (tags, steps) => {
    const patch = steps.map(([n, adds]) =>
      adds ? add(['tags', `urn:li:tag:${n}`], tag(n)) : remove('tags', `urn:li:tag:${n}`),
    );
    const last = new Map<unknown, boolean>(steps.map(([n, adds]) => [`urn:li:tag:${n}`, adds]));
    const value = patched('globalTags', { tags }, patch);
    const result = value.tags as JsonObject[];

    expect(result.filter((item) => !last.has(item.tag))).toEqual(tags.filter((item) => !last.has(item.tag)));
    for (const [urn, adds] of last)
      expect(result.filter((item) => item.tag === urn)).toEqual(adds ? [{ tag: urn }] : []);
    expect(patched('globalTags', value, patch)).toEqual(value);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
