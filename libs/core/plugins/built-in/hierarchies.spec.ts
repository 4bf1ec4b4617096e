import { describe, expect, it } from '@jest/globals';
import { LIMITS } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { CommitContext } from '#core/plugin-sdk';
import { testCatalog } from '#core/plugin-testing';
import { hierarchies } from './hierarchies.js';

const catalog = await testCatalog();
const stamp = { time: 0, actor: 'urn:li:corpuser:ada' };
const page = { status: { state: 'PUBLISHED' }, contents: { text: '' }, created: stamp, lastModified: stamp };

describe.each<[string, string, (parent: string) => JsonObject]>([
  ['domain', 'domainProperties', (parentDomain) => ({ name: 'n', parentDomain })],
  ['glossaryNode', 'glossaryNodeInfo', (parentNode) => ({ definition: '', parentNode })],
  ['container', 'container', (container) => ({ container })],
  ['document', 'documentInfo', (document) => ({ ...page, parentDocument: { document } })],
])('a %s', (type, aspectName, under) => {
  const urn = (id: string) => `urn:li:${type}:${id}`;
  const put = (child: string, parent: string) => catalog.write(urn(child), aspectName, under(urn(parent)));
  const loop = (...ids: string[]) => ({
    status: 'rejected',
    error: expect.stringContaining(ids.map(urn).join(' -> ')),
  });

  it('cannot be its own parent', async () => {
    expect(await put('self', 'self')).toEqual(loop('self', 'self'));
  });

  it('cannot go below what lies below it, until that has moved', async () => {
    await put('b', 'a');
    await put('c', 'b');
    expect(await put('a', 'c')).toEqual(loop('a', 'c', 'b', 'a'));
    await put('c', 'elsewhere');
    expect(await put('a', 'c')).toEqual({ status: 'applied' });
  });
});

it('refuses a loop that a patch makes', async () => {
  await catalog.write('urn:li:domain:patched', 'domainProperties', { name: 'n' });
  const patch = [{ op: 'add', path: '/parentDomain', value: 'urn:li:domain:patched' }];
  expect((await catalog.patch('urn:li:domain:patched', 'domainProperties', patch)).error).toContain(
    'would make a loop',
  );
});

it('names the limit of depth', async () => {
  const nest = (level: number) =>
    catalog.write(`urn:li:container:${level}`, 'container', { container: `urn:li:container:${level - 1}` });
  for (let level = 2; level <= LIMITS.hierarchyDepth; level++) expect(await nest(level)).toEqual({ status: 'applied' });
  expect((await nest(LIMITS.hierarchyDepth + 1)).error).toContain('limit of 100 levels');
});

it('lets a stored loop be edited, gain a child and be opened', () => {
  const verdictOn = (urn: string, before: string | undefined, after: string) => {
    const parents: Record<string, string> = { a: 'b', b: 'a', [urn]: after };
    const read = (child: string) => (parents[child] ? { parentDomain: parents[child] } : undefined);
    const write = { urn, entityType: 'domain', aspectName: 'domainProperties', changeType: 'UPSERT' } as const;
    return hierarchies.preCommit?.(
      {
        ...write,
        value: { name: 'new', parentDomain: after },
        previous: before ? { parentDomain: before } : undefined,
      },
      { read } as unknown as CommitContext,
    );
  };
  expect([verdictOn('a', 'b', 'b'), verdictOn('c', undefined, 'a'), verdictOn('a', 'b', 'top')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(verdictOn('a', 'top', 'b')).toMatchObject({ message: expect.stringContaining('a -> b -> a') });
});
