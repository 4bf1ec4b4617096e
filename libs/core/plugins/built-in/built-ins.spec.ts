import { describe, expect, it } from '@jest/globals';
import type { JsonObject } from '#base/json';
import { testCatalog } from '#core/plugin-testing';

const catalog = await testCatalog();
let made = 0;
const dataset = (name = `t${made++}`, platform = 'postgres'): string =>
  `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},PROD)`;
const rejected = (cause: string): object => ({ status: 'rejected', error: expect.stringContaining(cause) });
const [APPLIED, UNCHANGED] = [{ status: 'applied' }, { status: 'unchanged' }];

describe('defaultAspects', () => {
  const pathOf = async (urn: string): Promise<unknown> => {
    await catalog.write(urn, 'status', { removed: false });
    return catalog.stored(urn, 'browsePathsV2')?.path;
  };

  it("splits a dataset's name at its platform's delimiter", async () => {
    expect(await pathOf(dataset('shop..public.orders'))).toEqual([{ id: 'shop' }, { id: 'public' }]);
    expect(await pathOf(dataset('lake/raw/a.csv', 's3'))).toEqual([{ id: 'lake' }, { id: 'raw' }]);
    expect(await pathOf(dataset('inbox/prices.txt', 'sftp'))).toEqual([{ id: 'inbox' }]);
    expect(await pathOf(dataset('lonely'))).toEqual([{ id: 'Default' }]);
  });

  it('starts at the platform instance if there is one', async () => {
    const instance = 'urn:li:dataPlatformInstance:(urn:li:dataPlatform:postgres,eu)';
    await catalog.write(instance, 'status', { removed: false });
    expect(await pathOf(dataset('eu.shop.orders'))).toEqual([{ id: instance, urn: instance }, { id: 'shop' }]);
  });

  it("puts a job under its flow, on the orchestrator's platform", async () => {
    const flow = 'urn:li:dataFlow:(Airflow,nightly,prod)';
    const job = `urn:li:dataJob:(${flow},load)`;
    expect(await pathOf(job)).toEqual([{ id: flow, urn: flow }]);
    expect(catalog.stored(job, 'dataPlatformInstance')).toEqual({ platform: 'urn:li:dataPlatform:airflow' });
  });

  it('gives way to a value that is sent', async () => {
    const urn = dataset('a.b');
    await catalog.write(urn, 'browsePathsV2', { path: [] });
    expect(catalog.stored(urn, 'browsePathsV2')).toEqual({ path: [] });
  });
});

describe('fieldPaths', () => {
  const edit = (...paths: string[]): Promise<object> =>
    catalog.write(dataset(), 'editableSchemaMetadata', {
      editableSchemaFieldInfo: paths.map((fieldPath) => ({ fieldPath })),
    });

  it('refuses an empty or repeated path, and tells case apart', async () => {
    expect(await edit('a', '')).toEqual(rejected('editableSchemaFieldInfo[1].fieldPath: must not be empty'));
    expect(await edit('a', 'b', 'a')).toEqual(rejected('[2].fieldPath: "a" is a duplicate'));
    expect(await edit('a', 'A')).toEqual(APPLIED);
  });
});

describe('ownerTypes', () => {
  it('groups owners by role, and follows a removal', async () => {
    const urn = dataset();
    const owners = [
      { owner: 'urn:li:corpuser:a', type: 'TECHNICAL_OWNER' },
      { owner: 'urn:li:corpuser:b', type: 'CUSTOM', typeUrn: 'urn:li:ownershipType:on.call' },
    ];
    await catalog.write(urn, 'ownership', { owners });
    const stored = catalog.stored(urn, 'ownership');
    expect(stored?.ownerTypes).toEqual({
      'urn:li:ownershipType:__system__technical_owner': ['urn:li:corpuser:a'],
      'urn:li:ownershipType:on%2Ecall': ['urn:li:corpuser:b'],
    });
    expect(await catalog.write(urn, 'ownership', { owners })).toEqual(UNCHANGED);
    await catalog.write(urn, 'ownership', { ...stored, owners: [] });
    expect(catalog.stored(urn, 'ownership')?.ownerTypes).toEqual({});
  });
});

describe('domains', () => {
  const [a, b, c] = ['urn:li:domain:a', 'urn:li:domain:b', 'urn:li:domain:c'];

  it('derives whichever list a write left behind, and keeps context and order', async () => {
    const urn = dataset();
    await catalog.write(urn, 'domains', { domains: [], domainAssociations: [{ domain: a, context: 'by hand' }] });
    expect(catalog.stored(urn, 'domains')?.domains).toEqual([a]);
    await catalog.write(urn, 'domains', { domains: [b, a] });
    expect(catalog.stored(urn, 'domains')).toEqual({
      domains: [b, a],
      domainAssociations: [{ domain: b }, { domain: a, context: 'by hand' }],
    });
    expect(await catalog.write(urn, 'domains', { domains: [b, a] })).toEqual(UNCHANGED);
    await catalog.write(urn, 'domains', { ...catalog.stored(urn, 'domains'), domains: [b] });
    expect(catalog.stored(urn, 'domains')?.domainAssociations).toEqual([{ domain: b }]);
  });

  it('takes a resent value with an empty list of associations as the same value', async () => {
    const [urn, value] = [dataset(), { domains: [a], domainAssociations: [] }];
    await catalog.write(urn, 'domains', value);
    expect(await catalog.write(urn, 'domains', value)).toEqual(UNCHANGED);
    expect(catalog.stored(urn, 'domains')?.domains).toEqual([a]);
  });

  it("follows the client's patch that removes the last domain", async () => {
    const urn = dataset();
    await catalog.write(urn, 'domains', { domains: [a] });
    const arrayPrimaryKeys = { domainAssociations: ['domain', 'attribution␟source'] };
    await catalog.patch(urn, 'domains', {
      arrayPrimaryKeys,
      patch: [{ op: 'remove', path: `/domainAssociations/${a}` }],
    });
    expect(catalog.stored(urn, 'domains')?.domains).toEqual([]);
  });

  it('refuses contradictory changes to both lists', async () => {
    const value = { domains: [b], domainAssociations: [{ domain: c }] };
    expect(await catalog.write(dataset(), 'domains', value)).toEqual(rejected('names other domains'));
  });
});

describe('structured properties', () => {
  const type = (name: string): string => `urn:li:dataType:datahub.${name}`;
  const definition = (id: string, rest: JsonObject): JsonObject => ({
    qualifiedName: id,
    valueType: type('string'),
    entityTypes: ['urn:li:entityType:datahub.dataset'],
    ...rest,
  });
  const define = (id: string, rest: JsonObject = {}): Promise<object> =>
    catalog.write(`urn:li:structuredProperty:${id}`, 'propertyDefinition', definition(id, rest));
  const assignment = (id: string, ...values: (string | number)[]): JsonObject => ({
    propertyUrn: `urn:li:structuredProperty:${id}`,
    values: values.map((value) => (typeof value === 'string' ? { string: value } : { double: value })),
  });
  const assign = (urn: string, ...properties: JsonObject[]): Promise<object> =>
    catalog.write(urn, 'structuredProperties', { properties });
  const allowing = (...texts: string[]): JsonObject => ({
    allowedValues: texts.map((string) => ({ value: { string } })),
  });
  const ofUsers = { valueType: type('urn'), typeQualifier: { allowedTypes: ['urn:li:entityType:datahub.corpuser'] } };

  it.each<[string, JsonObject, string | number, (string | number)[], string]>([
    ['a number', { valueType: type('number') }, 7, ['seven'], 'is not a number'],
    ['a string', {}, 'seven', [7], 'must be {"string"'],
    ['a date', { valueType: type('date') }, '2024-02-29', ['2026-02-29'], 'is not a date'],
    ['a URN', ofUsers, 'urn:li:corpuser:a', ['urn:li:tag:a'], 'of type corpuser'],
    ['the allowed values', allowing('gold'), 'gold', ['tin'], 'not one of the allowed values "gold"'],
    ['the cardinality', {}, 'a', ['a', 'b'], 'cardinality SINGLE'],
    ['the size limit', {}, 'é'.repeat(16_383), ['é'.repeat(16_384)], '32766 bytes'],
  ])('holds values to %s', async (_name, rest, good, bad, cause) => {
    const id = `p${made++}`;
    await define(id, rest);
    expect(await assign(dataset(), assignment(id, good))).toEqual(APPLIED);
    expect(await assign(dataset(), assignment(id, ...bad))).toEqual(rejected(cause));
  });

  it('refuses a property that is undefined, repeated, soft-deleted or for another platform', async () => {
    await define('onKafka', { allowedPlatforms: ['urn:li:dataPlatform:kafka'] });
    const value = assignment('onKafka', 'x');
    expect(await assign(dataset(), assignment('nowhere', 'x'))).toEqual(rejected('has no definition'));
    expect(await assign(dataset(), value)).toEqual(rejected('only for assets on'));
    expect(await assign(dataset('a', 'kafka'), value, value)).toEqual(rejected('assigned twice'));
    expect(await assign(dataset('a', 'kafka'), value)).toEqual(APPLIED);
    await catalog.write('urn:li:structuredProperty:onKafka', 'status', { removed: true });
    expect(await assign(dataset('b', 'kafka'), value)).toEqual(rejected('soft-deleted'));
  });

  it('judges the result of a patch', async () => {
    await define('tier', allowing('gold'));
    const patch = [{ op: 'add', path: '/properties/urn:li:structuredProperty:tier', value: assignment('tier', 'tin') }];
    expect(await catalog.patch(dataset(), 'structuredProperties', patch)).toEqual(rejected('allowed values'));
  });

  it('keeps an immutable value, and lets a deleted definition block nothing', async () => {
    const urn = dataset();
    await define('fixed', { immutable: true });
    await define('other');
    await assign(urn, assignment('fixed', 'a'));
    expect(await assign(urn, assignment('fixed', 'b'))).toEqual(rejected('is immutable'));
    expect(await assign(urn)).toEqual(rejected('cannot be removed'));
    await catalog.delete('urn:li:structuredProperty:fixed');
    expect(await assign(urn, assignment('fixed', 'a'), assignment('other', 'b'))).toEqual(APPLIED);
  });

  it('lets a definition grow, and break only with a higher version', async () => {
    const wide = { cardinality: 'MULTIPLE', ...allowing('a', 'b') };
    await define('d', allowing('a'));
    expect(await define('d', wide)).toEqual(APPLIED);
    expect(await define('d', { ...wide, ...allowing('a') })).toEqual(rejected('cannot lose {"string":"b"}'));
    expect(await define('d', allowing('a', 'b'))).toEqual(rejected('cannot narrow'));
    expect(await define('d', { cardinality: 'MULTIPLE', valueType: type('date') })).toEqual(rejected('valueType'));
    expect(await define('d', { ...wide, qualifiedName: 'e' })).toEqual(rejected('qualifiedName: cannot change'));
    expect(await define('d', { valueType: type('date'), version: '20260131000000' })).toEqual(APPLIED);
    expect(await define('a b')).toEqual(rejected('no spaces'));
  });

  it('enforces @UrnValidation: type, strict syntax and existence', async () => {
    expect(await define('u', { valueType: 'urn:li:tag:string' })).toEqual(rejected('must be a URN of type dataType'));
    expect(await define('u', { valueType: type('a,b') })).toEqual(rejected('%2C'));
    expect(await define('u', { valueType: type('colour') })).toEqual(rejected('does not exist'));
    expect(await define('u', { entityTypes: ['urn:li:entityType:datahub.yacht'] })).toEqual(rejected('does not exist'));
  });
});

describe('versionSets', () => {
  const set = 'urn:li:versionSet:(churn,mlModel)';
  const model = (version: number): string => `urn:li:mlModel:(urn:li:dataPlatform:mlflow,churn-${version},PROD)`;
  const properties = (version: number): JsonObject => ({ versionSet: set, version: {}, sortId: `00${version}` });
  const link = (version: number): Promise<object> =>
    catalog.write(model(version), 'versionProperties', properties(version));
  const flagged = (): number[] => [1, 2, 3].filter((n) => catalog.stored(model(n), 'versionProperties')?.isLatest);

  it('creates the set, and makes the highest sortId its latest', async () => {
    for (const version of [2, 3, 1]) await link(version);
    expect(catalog.stored(set, 'versionSetProperties')?.latest).toBe(model(3));
    expect(flagged()).toEqual([3]);
    for (const version of [2, 3, 1]) expect(await link(version)).toEqual(UNCHANGED);
  });

  it('follows a latest that is moved by hand, also when versions are sent again', async () => {
    for (const version of [1, 3]) await link(version);
    await catalog.write(set, 'versionSetProperties', { latest: model(1), versioningScheme: 'LEXICOGRAPHIC_STRING' });
    await link(3);
    expect(flagged()).toEqual([1]);
  });

  it('refuses a member of another type or scheme', async () => {
    await link(1);
    const versioningScheme = 'ALPHANUMERIC_GENERATED_BY_DATAHUB';
    expect(await catalog.write(dataset(), 'versionProperties', properties(0))).toEqual(rejected('holds mlModel'));
    expect(await catalog.write(model(4), 'versionProperties', { ...properties(4), versioningScheme })).toEqual(
      rejected('versioningScheme'),
    );
  });
});
