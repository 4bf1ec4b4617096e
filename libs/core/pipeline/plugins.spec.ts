import { describe, expect, it, jest } from '@jest/globals';
import { catalogWith, pii, plugin, propose, upsert } from './given.fixture.js';

const named = (name, urn = pii) => upsert(urn, 'tagProperties', { name });
const other = upsert('urn:li:tag:other', 'status', {});
const fail = () => {
  throw new Error('boom');
};

describe('plugins in the pipeline', () => {
  it.each([
    ['validator', { onRequest: fail }],
    ['validator', { onRequest: async () => fail() }],
    ['validator', { preCommit: fail }],
    ['mutator', { onWrite: fail }],
    ['mcpSideEffect', { propose: fail }],
  ])('a %s that throws rejects its own proposal, by name (%#)', async (kind, code) => {
    const { ends, errors } = await catalogWith(plugin(kind, 'tagProperties', code)).whenEachAlone(named('a'), other);
    expect(ends).toEqual(['invalid', 'applied']);
    expect(errors).toBe('plugin mine failed: boom');
  });

  it('a request validator gets two seconds', async () => {
    jest.useFakeTimers();
    const catalog = catalogWith(
      plugin('validator', 'tagProperties', { onRequest: () => new Promise(() => undefined) }),
    );
    const decided = catalog.whenEachAlone(named('a'), other);
    await jest.advanceTimersByTimeAsync(2000);
    jest.useRealTimers();
    expect(await decided).toMatchObject({
      ends: ['invalid', 'applied'],
      errors: 'plugin mine failed: it timed out after 2 s',
    });
  });

  it('a commit hook may not be asynchronous', async () => {
    const { errors } = await catalogWith(plugin('validator', 'tagProperties', { preCommit: async () => 'no' })).when(
      named('a'),
    );
    expect(errors).toMatch(/only onRequest may be asynchronous/);
  });

  it('a pre-commit validator sees the previous value and other stored aspects', async () => {
    const preCommit = ({ previous }, { read }) =>
      previous && read('urn:li:tag:other', 'status') ? { path: 'name', message: `was ${previous.name}` } : undefined;
    const catalog = catalogWith(plugin('validator', 'tagProperties', { preCommit }));
    await catalog.when(named('a'), other);
    expect(await catalog.when(named('b'))).toMatchObject({
      loads: 2,
      errors: 'tagProperties.name: was a (validator mine)',
    });
  });

  it('a lone proposal that comes before what it needs gets a second chance, unless a later one replaces it', async () => {
    const needsOther = plugin('validator', 'tagProperties', {
      preCommit: (_write, { exists }) => (exists('urn:li:tag:other') ? undefined : 'early'),
    });
    expect((await catalogWith(needsOther).whenEachAlone(named('a'), other)).ends).toEqual(['applied', 'applied']);
    const catalog = catalogWith(needsOther);
    expect((await catalog.whenEachAlone(named('a'), other, named('b'))).ends).toEqual([
      'invalid',
      'applied',
      'applied',
    ]);
    expect(catalog.value(pii, 'tagProperties')).toEqual({ name: 'b' });
  });

  it('what a mutator returns is checked against the schema', async () => {
    const { errors } = await catalogWith(plugin('mutator', 'tagProperties', { onWrite: () => ({ name: 3 }) })).when(
      named('a'),
    );
    expect(errors).toMatch(/^plugin mine made a write that was refused: tagProperties\.name/);
  });

  it('a plugin that changes its input changes nothing that is stored', async () => {
    const catalog = catalogWith(
      plugin('mutator', 'tagProperties', { onWrite: ({ value }) => void (value.name = 'spoilt') }),
    );
    await catalog.when(named('a'));
    expect((await catalog.when(named('a'))).ends).toEqual(['unchanged']);
    expect(catalog.value(pii, 'tagProperties')).toEqual({ name: 'a' });
  });

  it('side effects commit with their cause, in its run, to a depth of eight', async () => {
    const countDown = ({ value }) =>
      value.name === '0'
        ? []
        : [{ urn: `urn:li:tag:t${value.name}`, aspectName: 'tagProperties', value: { name: String(value.name - 1) } }];
    const catalog = catalogWith(plugin('mcpSideEffect', 'tagProperties', { propose: countDown }));
    expect(await catalog.when(named('9'))).toMatchObject({
      changes: [],
      errors: expect.stringContaining('limit of 8 levels'),
    });
    const { drafts } = await catalog.when({ ...named('8'), systemMetadata: { runId: 'r' } });
    expect(drafts.filter(({ aspectName, runId }) => aspectName === 'tagProperties' && runId === 'r')).toHaveLength(9);
  });

  it('a side effect does not bring back an entity that the request deleted', async () => {
    const catalog = catalogWith(
      plugin('mcpSideEffect', 'tagProperties', { propose: ({ urn }) => [{ urn, aspectName: 'status', value: {} }] }),
    );
    await catalog.when(named('a'));
    await catalog.when(propose('DELETE', pii, undefined));
    expect([catalog.value(pii, 'tagKey'), catalog.value(pii, 'status')]).toEqual([undefined, undefined]);
  });
});
