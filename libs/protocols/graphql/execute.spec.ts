import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { buildClientSchema, getIntrospectionQuery, validateSchema, type IntrospectionQuery } from 'graphql';
import { Failure } from '#base/errors';
import { stringifyJson, type JsonObject } from '#base/json';
import { compileModel, loadModel } from '#model/registry';
import { ANONYMOUS, type Principal } from '#core/access';
import { Catalog, LiveModel } from '#core/catalog';
import { PluginSet } from '#core/plugin-sdk';
import { executeGraphql } from './execute.js';
import type { Ports } from './reads.js';

/** Names that GraphQL forbids, or that the schema uses already. */
const AWKWARD_MODEL = {
  'entity-registry.yml': 'id: awkward\nentities:\n  - { name: entity, keyAspect: thingKey, aspects: [type] }\n',
  'Thing.pdl': `namespace t
    import com.linkedin.common.Urn
    @Aspect = { "name": "thingKey" } record ThingKey { id: string }
    enum Answer { \`true\`, MAYBE }
    record Nothing {}
    record Status { children: optional array[Status], label: string = "none" }
    /** Says "anything" \\ at all. */
    @Aspect = { "name": "type" } record Query {
      __id: optional long
      answer: optional Answer
      nothing: optional Nothing
      tree: optional Status
      constructor: optional string
      grid: optional map[string, array[int]]
      either: optional union[string, Status]
      link: optional Urn
    }`,
};

function awkwardModel() {
  const folder = mkdtempSync(join(tmpdir(), 'cadastre-graphql-'));
  for (const [name, text] of Object.entries(AWKWARD_MODEL)) writeFileSync(join(folder, name), text);
  try {
    return compileModel(loadModel([folder]).definition);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const model = awkwardModel();
const liveModel = new LiveModel();
liveModel.set({ sequence: 1, model, plugins: new PluginSet([]) });

const dataset = (name: string | number) => `urn:li:dataset:(urn:li:dataPlatform:hive,${name},PROD)`;

/** A catalog over these values, which counts its reads. */
function given(stored: Record<string, Record<string, JsonObject>>, principal: Principal = ANONYMOUS) {
  const reads: (readonly string[])[] = [];
  const source = {
    async aspects(urns: readonly string[], names?: readonly string[]) {
      reads.push(urns);
      return urns.flatMap((urn) =>
        Object.entries(stored[urn] ?? {})
          .filter(([aspectName]) => names?.includes(aspectName) ?? true)
          .map(([aspectName, value]) => ({ urn, aspectName, value: stringifyJson(value) })),
      );
    },
  } as ConstructorParameters<typeof Catalog>[0];
  const ports = { catalog: new Catalog(source, liveModel) } as Ports;
  const ask = (query: string, variables = {}) => executeGraphql({ query, variables }, { model, principal, ports });
  return { ask, reads, source };
}

describe('the generated schema', () => {
  it('is valid, with a type for every entity and a field for each of its aspects', async () => {
    const { data } = await given({}).ask(getIntrospectionQuery());
    const schema = buildClientSchema(data as IntrospectionQuery);
    expect(validateSchema(schema)).toEqual([]);
    const types = schema.getImplementations(schema.getType('Entity') as never).objects;
    expect(types).toHaveLength(model.entities.size + 1);
    for (const entity of model.entities.values()) {
      const fields = types.find((type) => entity.keyAspect.name in type.getFields())?.getFields() ?? {};
      expect([...entity.aspects.keys()].filter((name) => !(name in fields || `${name}Aspect` in fields))).toEqual([]);
    }
  });

  it('serves a model whose names clash with its own or are not legal GraphQL', async () => {
    const value = {
      __id: 9007199254740993n,
      answer: 'true',
      nothing: {},
      tree: { children: [{ label: 'leaf' }] },
      grid: JSON.parse('{"__proto__": [1, 2]}'),
      either: { string: 'text' },
      link: 'urn:li:unheardOf:1',
    };
    const { ask } = given({ 'urn:li:entity:a': { type: value } });
    const fields =
      '_id answer nothing constructor tree { label children { label } } grid { key value } either { string Status { label } } link { __typename type }';
    expect(await ask(`{ entity2(urn: "urn:li:entity:a") { __typename id type typeAspect { ${fields} } } }`)).toEqual({
      data: {
        entity2: {
          __typename: 'EntityEntity',
          id: 'a',
          type: 'ENTITY',
          typeAspect: {
            _id: 9007199254740993n,
            answer: 'true',
            nothing: {},
            constructor: null,
            tree: { label: 'none', children: [{ label: 'leaf' }] },
            grid: [{ key: '__proto__', value: [1, 2] }],
            either: { string: 'text', Status: null },
            link: { __typename: 'UnknownEntity', type: 'OTHER' },
          },
        },
      },
    });
  });
});

describe('references', () => {
  const urns = Array.from({ length: 50 }, (_, at) => dataset(at));
  const stored = Object.fromEntries([
    ...urns.map((urn, at) => [
      urn,
      { globalTags: { tags: [{ tag: `urn:li:tag:${at % 5}` }] }, status: { removed: false } },
    ]),
    ['urn:li:tag:0', { tagProperties: { name: 'secret' } }],
  ]);
  const query =
    'query ($urns: [String!]!) { entities(urns: $urns) { ... on Dataset { status { removed } tags { tags { tag { properties { name } } } } } } }';

  it('are read in one batch for each level, each entity once', async () => {
    const { ask, reads } = given(stored);
    expect(stringifyJson(await ask(query, { urns }))).toContain('secret');
    expect(reads.map((batch) => batch.length)).toEqual([50, 5]);
  });

  it('show nothing of an entity that the caller may not read', async () => {
    const { ask } = given(stored, { ...ANONYMOUS, can: (_action, urn) => !urn.startsWith('urn:li:tag') });
    const reply = await ask(query, { urns });
    expect(reply.errors).toBeUndefined();
    expect(stringifyJson(reply)).not.toContain('secret');
    expect((await ask('{ tag(urn: "urn:li:tag:0") { urn } }')).errors).toMatchObject([
      { extensions: { code: 'forbidden' } },
    ]);
  });
});

describe('limits', () => {
  const nested = (levels: number) =>
    `{ container(urn: "urn:li:container:a") ${'{ container '.repeat(levels - 2)}{ urn }${' }'.repeat(levels - 1)}`;
  const doubling = Array.from(
    { length: 40 },
    (_, at) => `fragment F${at} on Query { ...F${at + 1} ...F${at + 1} }`,
  ).join(' ');

  it('allows a query of the greatest depth', async () => {
    expect(await given({}).ask(nested(20))).toEqual({ data: { container: { container: null } } });
  });

  it.each([
    ['one level more', nested(21), /deeper than the limit of 20/],
    ['nesting that would overflow the parser', `{ a(b: ${'['.repeat(20_000)} }`, /too deep/],
    ['fragments that double at each step', `{ ...F0 } ${doubling}`, /limit of 2000 selections/],
    ['a cycle of fragments', '{ ...A } fragment A on Query { ...A }', /limit of 2000 selections/],
    [
      'a large fragment that is never used',
      `{ __typename } fragment A on Query { ${'a '.repeat(3000)} }`,
      /limit of 2000/,
    ],
  ])('refuses %s before reading anything', async (_name, query, message) => {
    const { ask, reads } = given({});
    expect(await ask(query)).toMatchObject({
      errors: [{ message: expect.stringMatching(message), extensions: { code: 'tooLarge' } }],
    });
    expect(reads).toEqual([]);
  });

  it('stops a short query whose answer multiplies, and gives no partial data', async () => {
    const urn = dataset('loop');
    const upstreams = Array.from({ length: 100 }, () => ({ dataset: urn }));
    const { ask } = given({
      [urn]: { upstreamLineage: { upstreams }, datasetProperties: { description: 'x'.repeat(100_000) } },
    });
    const hop = (inner: string) => `upstreamLineage { upstreams { dataset { ${inner} } } }`;
    expect(await ask(`{ dataset(urn: "${urn}") { ${hop(hop('aspects { value }'))} } }`)).toEqual({
      errors: [{ message: expect.stringContaining('costs more than the limit'), extensions: { code: 'tooLarge' } }],
    });
  });
});

describe('failures', () => {
  const query = `{ dataset(urn: "${dataset('a')}") { status { removed } } }`;

  it.each([new Failure('unavailable', 'the database is down'), new TypeError('a bug')])(
    'throws %s, which is no fault of the query',
    async (error) => {
      const { ask, source } = given({});
      source.aspects = () => Promise.reject(error);
      await expect(ask(query)).rejects.toBe(error);
    },
  );
});
