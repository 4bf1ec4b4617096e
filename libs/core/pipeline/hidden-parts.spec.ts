import { describe, expect, it } from '@jest/globals';
import { ANONYMOUS, rightsOf } from '#core/access';
import { catalogWith, given, orders, plugin, propose, upsert } from './given.fixture.js';

const limited = {
  ...ANONYMOUS,
  ...rightsOf([
    { actions: ['READ', 'WRITE'], type: 'dataset', name: orders },
    { actions: ['READ'], type: '*', name: '*:open*' },
    { hideReferences: true },
  ]),
};
const tags = (...names: string[]) => ({ tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });
const tagged = () => given(upsert(orders, 'globalTags', tags('secret', 'open')));
const asLimited = (catalog, proposal) => catalog.commit([[[proposal]]], limited);
const patching = (op: string, name: string, rest = {}) =>
  propose('PATCH', orders, 'globalTags', [{ op, path: `/tags/urn:li:tag:${name}`, ...rest }]);

it.each([
  ['an upsert', upsert(orders, 'globalTags', tags('open2')), tags('secret', 'open2')],
  ['a patch', patching('remove', 'open'), tags('secret')],
  ['a patch that names it', patching('remove', 'secret'), tags('secret', 'open')],
  [
    'a patch of the whole list',
    propose('PATCH', orders, 'globalTags', [{ op: 'remove', path: '/tags' }]),
    tags('secret'),
  ],
  ['a delete', propose('DELETE', orders, 'globalTags'), tags('secret')],
])('keeps a hidden tag through %s', async (_what, proposal, left) => {
  const catalog = await tagged();
  expect((await asLimited(catalog, proposal)).errors).toBe('');
  expect(catalog.value(orders, 'globalTags')).toEqual(left);
});

describe('beside edits', () => {
  const inRun = (proposal) => ({ ...proposal, systemMetadata: { runId: 'nightly' } });
  const ingest = inRun(upsert(orders, 'globalTags', tags('secret', 'open')));
  async function edited() {
    const catalog = await given(ingest);
    const edit = upsert(orders, 'globalTags', tags('secret', 'open', 'secret2', 'open2'));
    await catalog.commit([[[edit]]], ANONYMOUS, { edit: true });
    return catalog;
  }

  it.each([false, true])('a delete takes all that the writer sees, until the next run (edit: %s)', async (edit) => {
    const catalog = await edited();
    await catalog.commit([[[inRun(propose('DELETE', orders, 'globalTags'))]]], limited, { edit });
    expect(catalog.value(orders, 'globalTags')).toEqual(tags('secret', 'secret2'));
    await catalog.when(ingest);
    expect(catalog.value(orders, 'globalTags')).toEqual(tags('secret', 'secret2', 'open'));
  });

  it.each([
    [['tags', 'urn:li:tag:open2'], 'applied', tags('secret', 'open', 'secret2')],
    [['tags', 'urn:li:tag:secret2'], 'unchanged', tags('secret', 'open', 'secret2', 'open2')],
    [[], 'forbidden', tags('secret', 'open', 'secret2', 'open2')],
  ])('a withdrawal at %j is %s', async (path, end, left) => {
    const catalog = await edited();
    const headers = { 'Withdraw-Edits': JSON.stringify([path]) };
    const withdrawal = propose('PATCH', orders, 'globalTags', [], { headers });
    expect((await catalog.commit([[[withdrawal]]], limited, { edit: true })).ends).toEqual([end]);
    expect(catalog.value(orders, 'globalTags')).toEqual(left);
  });
});

it('logs nothing when the writer sends back what they saw', async () => {
  expect((await asLimited(await tagged(), upsert(orders, 'globalTags', tags('open')))).changes).toEqual([]);
});

it('answers a right guess at a hidden name as it does a wrong one', async () => {
  for (const name of ['secret', 'wrong'])
    expect((await asLimited(await tagged(), upsert(orders, 'globalTags', tags(name)))).errors).toBe(
      `globalTags: it names "urn:li:tag:${name}", and a role with hideReferences may name only what it may read`,
    );
});

it('refuses to replace a hidden container, and does not delete it', async () => {
  const [hidden, open] = ['secret', 'open'].map((name) => ({ container: `urn:li:container:${name}` }));
  const catalog = await given(upsert(orders, 'container', hidden));
  expect((await asLimited(catalog, upsert(orders, 'container', open))).ends).toEqual(['forbidden']);
  expect((await asLimited(catalog, propose('DELETE', orders, 'container'))).ends).toEqual(['unchanged']);
  expect(catalog.value(orders, 'container')).toEqual(hidden);
});

it('adds to a property of which all values are hidden', async () => {
  const propertyUrn = 'urn:li:structuredProperty:open';
  const [valueType, entityType] = ['urn:li:dataType:datahub.urn', 'urn:li:entityType:datahub.dataset'];
  const assigned = (...names: string[]) => ({
    properties: [{ propertyUrn, values: names.map((name) => ({ string: `urn:li:corpuser:${name}` })) }],
  });
  const definition = { qualifiedName: 'open', valueType, cardinality: 'MULTIPLE', entityTypes: [entityType] };
  const catalog = await given(
    upsert(valueType, 'dataTypeInfo', { qualifiedName: 'datahub.urn' }),
    upsert(entityType, 'entityTypeInfo', { qualifiedName: 'datahub.dataset' }),
    upsert(propertyUrn, 'propertyDefinition', definition),
    upsert(orders, 'structuredProperties', assigned('secret')),
  );
  expect((await asLimited(catalog, upsert(orders, 'structuredProperties', assigned('open')))).errors).toBe('');
  expect(catalog.value(orders, 'structuredProperties')).toEqual(assigned('secret', 'open'));
});

it('keeps a hidden domain in both lists of the aspect', async () => {
  const domains = (...names: string[]) => ({ domains: names.map((name) => `urn:li:domain:${name}`) });
  const catalog = await given(upsert(orders, 'domains', domains('secret', 'open')));
  expect((await asLimited(catalog, upsert(orders, 'domains', domains('open2')))).errors).toBe('');
  const both = domains('secret', 'open2');
  expect(catalog.value(orders, 'domains')).toEqual({
    ...both,
    domainAssociations: both.domains.map((domain) => ({ domain })),
  });
});

it("withholds a plugin's reason if it was shown a hidden reference", async () => {
  const preCommit = ({ previous }) => previous && `it was ${JSON.stringify(previous)}`;
  const reasonAfter = async (stored) => {
    const catalog = catalogWith(plugin('validator', 'globalTags', { preCommit }));
    await catalog.when(upsert(orders, 'globalTags', stored));
    return (await asLimited(catalog, upsert(orders, 'globalTags', tags('open2')))).errors;
  };
  expect(await reasonAfter(tags('open'))).toContain('urn:li:tag:open');
  expect(await reasonAfter(tags('secret'))).toMatch(/^globalTags: refused by plugin mine; the reason is withheld/);
});
