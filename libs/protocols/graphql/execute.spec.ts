import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { buildClientSchema, getIntrospectionQuery, validateSchema, type IntrospectionQuery } from 'graphql';
import { Failure } from '#base/errors';
import { stringifyJson, type JsonObject } from '#base/json';
import { compileModel, loadModel } from '#model/registry';
import { ANONYMOUS, type Principal } from '#core/access';
import { Catalog, LiveModel, type Receipt, type Submission } from '#core/catalog';
import { PluginSet } from '#core/plugin-sdk';
import { executeGraphql } from './execute.js';
import type { Ports } from './reads.js';

/** Names that GraphQL forbids, or that the schema uses already. */
const AWKWARD_MODEL = {
  'entity-registry.yml':
    'id: awkward\nentities:\n  - { name: entity, keyAspect: thingKey, aspects: [type] }\n  - { name: owner, keyAspect: holderKey, aspects: [] }\n  - { name: dataset, aspects: [health] }\n',
  'Thing.pdl': `namespace t
    import com.linkedin.common.Urn
    @Aspect = { "name": "thingKey" } record ThingKey { id: string }
    @Aspect = { "name": "holderKey" } record HolderKey { id: string }
    @Aspect = { "name": "health" } record Health { score: int, info: optional ChartInfo }
    record ChartInfo { size: int }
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
  const sink = {
    submit: async ({ proposals }: Submission): Promise<Receipt> => ({
      sequence: 1,
      outcomes: proposals.map(() => ({ status: 'applied', urn: '', aspectName: '' })),
    }),
  };
  const replica = { catchUp: async () => undefined };
  const ports = { catalog: new Catalog(source, liveModel), sink, replica } as unknown as Ports;
  const ask = (query: string, variables = {}) => executeGraphql({ query, variables }, { model, principal, ports });
  return { ask, reads, source, sink, replica };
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

describe("DataHub's shapes", () => {
  const [urn, actor] = [dataset('a'), 'urn:li:corpuser:ana'];
  const { ask } = given({
    [urn]: { deprecation: { deprecated: true, note: '', actor }, health: { score: 3 } },
    'urn:li:chart:(looker,c)': { chartInfo: { title: 'c', lastModified: { lastModified: { time: 5, actor } } } },
  });
  const read = async (fields: string) => (await ask(`{ dataset(urn: "${urn}") { ${fields} } }`)).data;

  it('answer what the generated schema cannot, and leave it the rest', async () => {
    expect(await read('deprecation { actor }')).toEqual({ dataset: { deprecation: { actor } } });
    expect(await read('deprecation { actor { urn } }')).toEqual({
      dataset: { deprecation: { actor: { urn: actor } } },
    });
    const property = (fields: string) => ask(`{ entity(urn: "urn:li:structuredProperty:p") { __typename ${fields} } }`);
    expect(await property('')).toEqual({ data: { entity: { __typename: 'StructuredProperty' } } });
    expect(await property('... on StructuredPropertyEntity { id }')).toEqual({
      data: { entity: { __typename: 'StructuredPropertyEntity', id: 'p' } },
    });
  });

  it('describe a model of machine learning by its version and what trained it', async () => {
    const [model, feature] = ['urn:li:mlModel:(urn:li:dataPlatform:mlflow,m,PROD)', 'urn:li:mlFeature:(n,f)'];
    const trainingJobs = ['urn:li:dataProcessInstance:run'];
    const { ask } = given({
      [model]: {
        mlModelProperties: { description: 'sent', version: { versionTag: '3' }, mlFeatures: [feature], trainingJobs },
        editableMlModelProperties: { description: 'edited' },
      },
      [feature]: { mlFeatureProperties: { dataType: 'TEXT' } },
    });
    const fields = 'description properties { version mlFeatures mlModelLineageInfo { trainingJobs } }';
    expect(
      (await ask(`{ mlModel(urn: "${model}") { ${fields} } mlFeature(urn: "${feature}") { dataType } }`)).data,
    ).toEqual({
      mlModel: {
        description: 'edited',
        properties: { version: '3', mlFeatures: [feature], mlModelLineageInfo: { trainingJobs } },
      },
      mlFeature: { dataType: 'TEXT' },
    });
  });

  it('keep their names beside a model that has the same ones', async () => {
    expect(await read('health { score }')).toEqual({ dataset: { health: { score: 3 } } });
    expect(await read('healthAspect { score } ownership { owners { associatedUrn } }')).toEqual({
      dataset: { healthAspect: { score: 3 }, ownership: null },
    });
    expect(await ask('{ chart(urn: "urn:li:chart:(looker,c)") { properties { lastModified { time } } } }')).toEqual({
      data: { chart: { properties: { lastModified: { time: 5 } } } },
    });
  });

  it.each([
    ['deprecation { actor nothing } editableProperties { name }', /"nothing"/],
    ['deprecation { actor { nothing } } status { lifecycleLastUpdated { actor { urn } } }', /"nothing"/],
    ['usageStats { buckets }', /"usageStats"/],
    ['lineage(input: { direction: UPSTREAM, colour: 1 }) { total }', /"colour"/],
  ])('name the one thing that is wrong with %s', async (fields, message) => {
    expect((await ask(`{ dataset(urn: "${urn}") { ${fields} } }`)).errors).toMatchObject([
      { message: expect.stringMatching(message) },
    ]);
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

  const multiplying = Array.from(
    { length: 18 },
    (_, at) => `fragment M${at} on Query { a { ...M${at + 1} } b { ...M${at + 1} } c { ...M${at + 1} } }`,
  ).join(' ');
  const repeating = ['a', 'b', 'c'].map((name) => `${name} { ${'urn '.repeat(1500)} }`).join(' ');

  it('allows a query of the greatest depth', async () => {
    expect(await given({}).ask(nested(20))).toEqual({ data: { container: { container: null } } });
  });

  it('allows a query that spreads to 10,000 selections, in fragments that do not apply', async () => {
    const wide = Array.from({ length: 500 }, (_, at) => `a${at}: urn`).join(' ');
    const uses = Array.from({ length: 20 }, (_, at) => `... on Chart { c${at}: container { ...Wide } }`).join(' ');
    const query = `{ entity(urn: "${dataset('a')}") { type ${uses} } } fragment Wide on Entity { ${wide} }`;
    expect(await given({}).ask(query)).toEqual({ data: { entity: { type: 'DATASET' } } });
  });

  it.each([
    ['fields that multiply through fragments', `{ ...M0 } ${multiplying}`, /too long to check/],
    ['many levels that each repeat a field', `{ ${repeating} }`, /too long to check/],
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

  const down = new Failure('unavailable', 'the coordinator is down');
  const creating = (count: number) =>
    `mutation { ${Array.from({ length: count }, (_, at) => `m${at}: createTag(input: { id: "${at}", name: "t" })`).join(' ')} }`;

  it('throws for a mutation only while none has been applied, since clients then send all of them again', async () => {
    const { ask, sink } = given({});
    const { submit } = sink;
    sink.submit = (submission) => {
      sink.submit = () => Promise.reject(down);
      return submit(submission);
    };
    expect(await ask(creating(2))).toMatchObject({
      data: { m0: 'urn:li:tag:0', m1: null },
      errors: [{ path: ['m1'], extensions: { code: 'unavailable' } }],
    });
    await expect(ask(creating(2))).rejects.toBe(down);
  });

  it('gives no old value after a mutation if the replica stays behind', async () => {
    const { ask, replica } = given({});
    replica.catchUp = () => Promise.reject(down);
    expect(
      await ask('mutation { createApplication(input: { id: "a", properties: { name: "A" } }) { urn info { name } } }'),
    ).toMatchObject({
      data: { createApplication: { urn: 'urn:li:application:a', info: null } },
      errors: [{ message: down.message }],
    });
  });

  it('says which mutations were applied when a request runs into a limit', async () => {
    const { ask, sink } = given({});
    const { submit } = sink;
    let count = 0;
    sink.submit = (submission) => (count++, submit(submission));
    const { errors } = await ask(creating(1100));
    expect(count).toBeLessThan(1100);
    expect(errors).toMatchObject([
      { message: expect.stringMatching(`applied, and no others: m0, .*, m${count - 1}$`) },
    ]);
  });
});
