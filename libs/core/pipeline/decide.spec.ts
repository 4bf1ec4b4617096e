import { describe, expect, it } from '@jest/globals';
import { ANONYMOUS } from '#core/access';
import { given, orders, pii, propose, upsert } from './given.fixture.js';
import { GroupTooLarge } from './index.js';

const named = (name, rest = {}) => upsert(pii, 'tagProperties', { name }, rest);
const headers = (given) => ({ headers: given });
const profile = (timestampMillis, rest = {}) => upsert(orders, 'datasetProfile', { timestampMillis, ...rest });

describe('a write', () => {
  it('creates the key first and the default aspects after, as one request', async () => {
    const { changes, drafts } = await (await given()).when(upsert(orders, 'status', { removed: false }));
    expect(changes.slice(0, 2)).toEqual(['UPSERT datasetKey v1', 'UPSERT status v1']);
    expect(changes.slice(2).sort()).toEqual(['UPSERT browsePathsV2 v1', 'UPSERT dataPlatformInstance v1']);
    expect(drafts.map(({ endsRequest }) => endsRequest)).toEqual([false, false, false, true]);
  });

  it('leaves out a default that a later proposal of the request writes', async () => {
    const own = propose('CREATE', orders, 'browsePathsV2', { path: [{ id: 'mine' }] });
    const { changes, ends } = await (await given()).whenEachAlone(upsert(orders, 'status', {}), own);
    expect(ends).toEqual(['applied', 'applied']);
    expect(changes.filter((change) => change.includes('browsePathsV2'))).toEqual(['UPSERT browsePathsV2 v1']);
  });

  it('logs nothing when the value is unchanged, whatever the order of its keys', async () => {
    const catalog = await given(upsert(pii, 'tagProperties', { name: 'a', description: 'b' }));
    const { changes, outcomes } = await catalog.when(upsert(pii, 'tagProperties', { description: 'b', name: 'a' }));
    expect(changes).toEqual([]);
    expect(outcomes).toMatchObject([{ status: 'unchanged', version: 1 }]);
  });

  it('compares after mutators', async () => {
    const ownership = upsert(orders, 'ownership', { owners: [{ owner: 'urn:li:corpuser:a', type: 'DATAOWNER' }] });
    const catalog = await given(ownership);
    expect(catalog.value(orders, 'ownership')).toHaveProperty('ownerTypes');
    expect((await catalog.when(ownership)).changes).toEqual([]);
  });

  it('logs each of several values of one aspect, linked to the one before', async () => {
    const { drafts } = await (await given()).when(named('a'), named('b'), named('a'));
    expect(
      drafts.slice(1).map(({ sequence, version, previousSequence }) => [sequence, version, previousSequence]),
    ).toEqual([
      [3, 1, null],
      [4, 2, 3],
      [5, 3, 4],
    ]);
  });

  it('never reuses a version after a delete', async () => {
    const catalog = await given(named('a'), named('b'), propose('DELETE', pii, undefined));
    expect((await catalog.when(named('c'))).changes).toEqual(['UPSERT tagKey v2', 'UPSERT tagProperties v3']);
  });

  it('keeps an unknown field, with a warning', async () => {
    const catalog = await given();
    const { outcomes } = await catalog.when(upsert(pii, 'tagProperties', { name: 'a', shade: 3 }));
    expect(outcomes).toMatchObject([{ status: 'applied', warnings: [expect.stringContaining('tagProperties.shade')] }]);
    expect(catalog.value(pii, 'tagProperties')).toEqual({ name: 'a', shade: 3 });
  });

  it('finds its entity by a key, and its aspect by a record name', async () => {
    const proposal = {
      changeType: 'UPSERT',
      entityType: 'TAG',
      entityKey: { name: 'pii' },
      aspectName: 'com.linkedin.common.Status',
      value: {},
    };
    expect((await (await given()).when(proposal)).outcomes).toMatchObject([
      { status: 'applied', urn: pii, aspectName: 'status' },
    ]);
  });

  it('stores a key aspect as sent, with a warning if it differs from the URN', async () => {
    const catalog = await given();
    const { changes, outcomes } = await catalog.when(upsert(pii, 'tagKey', { name: 'PII' }));
    expect(changes).toEqual(['UPSERT tagKey v1']);
    expect(outcomes[0].warnings).toEqual([expect.stringContaining('differs from the URN')]);
    expect(catalog.value(pii, 'tagKey')).toEqual({ name: 'PII' });
  });

  it('takes no version or rollback link from its sender', async () => {
    const { drafts } = await (
      await given()
    ).when(named('a', { systemMetadata: { runId: 'r', version: '9', restores: 1 } }));
    expect(JSON.parse(drafts[1].systemMetadata)).toEqual({ runId: 'r', lastObserved: 2000 });
  });

  it('loads stored state once when no plugin reads anything else', async () => {
    const catalog = await given(named('a'));
    expect((await catalog.when(named('b'), upsert('urn:li:tag:other', 'status', {}))).loads).toBe(1);
  });
});

describe('change types and conditions', () => {
  const [before, after] = ['1970-01-01T00:00:00.500Z', '1970-01-01T00:00:01Z'];
  it.each([
    [propose('CREATE', pii, 'tagProperties', { name: 'b' }), 'conflict'],
    [propose('CREATE', pii, 'tagProperties', { name: 'b' }, headers({ 'If-None-Match': '*' })), 'unchanged'],
    [propose('CREATE', pii, 'status', {}), 'applied'],
    [propose('CREATE_ENTITY', pii, 'status', {}), 'conflict'],
    [propose('UPDATE', pii, 'status', {}), 'notFound'],
    [propose('UPDATE', pii, 'tagProperties', { name: 'b' }), 'applied'],
    [propose('DELETE', pii, 'status'), 'unchanged'],
    [propose('DELETE', pii, 'tagProperties', undefined, headers({ 'If-Version-Match': '2' })), 'precondition'],
    [propose('RESTATE', pii, 'status', {}), 'invalid'],
    [named('b', headers({ 'if-version-match': '1' })), 'applied'],
    [named('b', headers({ 'If-Version-Match': '-1' })), 'precondition'],
    [upsert(pii, 'status', {}, headers({ 'If-Version-Match': '-1' })), 'applied'],
    [named('b', headers({ 'If-Version-Match': 'one' })), 'invalid'],
    [named('b', headers({ 'If-Modified-Since': before })), 'applied'],
    [named('b', headers({ 'If-Modified-Since': after })), 'precondition'],
    [named('b', headers({ 'If-Unmodified-Since': before })), 'precondition'],
    [named('b', headers({ 'If-Unmodified-Since': after })), 'applied'],
    [named('b', headers({ 'If-Unmodified-Since': 'Thu, 01 Jan 1970 00:00:00 GMT' })), 'invalid'],
  ])('%j ends as %s', async (proposal, end) => {
    expect((await (await given(named('a'))).when(proposal)).ends).toEqual([end]);
  });

  it('lets several proposals of one request create one entity, but not two requests of one group', async () => {
    const create = (aspectName, value) => [propose('CREATE_ENTITY', pii, aspectName, value)];
    const { ends } = await (
      await given()
    ).commit([[create('status', {}), create('tagProperties', { name: 'a' })], [create('status', {})]]);
    expect(ends).toEqual(['applied', 'applied', 'conflict']);
  });

  it('lets one of two requests with the same version win', async () => {
    const racer = (name) => [[named(name, headers({ 'If-Version-Match': '1' }))]];
    expect((await (await given(named('a'))).commit([racer('b'), racer('c')])).ends).toEqual([
      'applied',
      'precondition',
    ]);
  });

  it('deletes an entity aspect by aspect, points too, and the key last', async () => {
    const { drafts } = await (
      await given(profile(1), upsert(orders, 'status', {}))
    ).when(propose('DELETE', orders, 'datasetKey'));
    expect(drafts.map(({ aspectName }) => aspectName).sort()).toEqual([
      'browsePathsV2',
      'dataPlatformInstance',
      'datasetKey',
      'datasetProfile',
      'status',
    ]);
    expect(drafts.at(-1)).toMatchObject({ aspectName: 'datasetKey', changeType: 'DELETE', value: null });
  });
});

describe('timeseries', () => {
  it('ignores an equal point, replaces one of the same identity, and adds one with another message id', async () => {
    const catalog = await given(profile(5, { rowCount: 1 }));
    const { changes } = await catalog.when(
      profile(5, { rowCount: 1 }),
      profile(5, { rowCount: 2 }),
      profile(5, { messageId: 'm' }),
    );
    expect(changes).toEqual(['UPSERT datasetProfile v2', 'UPSERT datasetProfile v1']);
  });

  it('deletes the points of a range, both ends included', async () => {
    const catalog = await given(...[-7, 0, 9, 10, 11].map((time) => profile(time)));
    const { drafts } = await catalog.when(
      propose('DELETE', orders, 'datasetProfile', undefined, { range: { start: -7, end: 10 } }),
    );
    expect(drafts.map(({ kind, previousValue }) => [kind, JSON.parse(previousValue).timestampMillis])).toEqual(
      [-7, 0, 9, 10].map((time) => ['deletePoints', time]),
    );
  });
});

describe('a rejection', () => {
  const stale = named('x', headers({ 'If-Version-Match': '7' }));

  it('takes an atomic request with it, and names every culprit', async () => {
    const { ends, changes } = await (await given()).when(named('a'), stale, propose('UPDATE', pii, 'status', {}));
    expect(ends).toEqual(['aborted', 'precondition', 'notFound']);
    expect(changes).toEqual([]);
  });

  it('leaves the neighbours of a lone proposal, and no trace of its own', async () => {
    const { ends, drafts } = await (await given()).whenEachAlone(stale, upsert('urn:li:tag:other', 'status', {}));
    expect(ends).toEqual(['precondition', 'applied']);
    expect(drafts.map(({ urn, sequence }) => [urn, sequence])).toEqual([
      ['urn:li:tag:other', 2],
      ['urn:li:tag:other', 3],
    ]);
  });

  it('says nothing of the value to one who may not write it', async () => {
    const { errors } = await (
      await given()
    ).commit([[[upsert(pii, 'nonsense', 1)]]], { ...ANONYMOUS, can: () => false });
    expect(errors).toBe('urn:li:corpuser:anonymous lacks WRITE on this entity');
  });

  it.each([
    [
      upsert(orders, 'ownership', { owners: [{ owner: 'urn:li:corpuser:a', type: 'OWNER' }] }),
      /^ownership\.owners\[0\]\.type: "OWNER".*Did you mean "DATAOWNER"/,
    ],
    [upsert(orders, 'statsu', {}), /no aspect "statsu". Did you mean "status"\?.*--models/],
    [upsert('urn:li:datset:x', 'status', {}), /Did you mean "dataset"\?/],
    [upsert(orders, 'status', {}, { entityType: 'chart' }), /^entityType: "chart" is not the URN's type/],
    [upsert(orders, 'status', undefined), /^aspect: missing/],
    [propose('PATCH', orders, 'datasetProfile', []), /takes only UPSERT/],
    [propose('PATCH', orders, 'status', [{ op: 'add', path: '/removed', value: 'yes' }]), /^status\.removed: /],
    [upsert(pii, 'tagProperties', JSON.parse('{"name":"a","size":[1e400]}')), /too large to store/],
    [named('a', { systemMetadata: { runId: 'a\0b' } }), /^systemMetadata\.runId/],
    [named('a', { systemMetadata: { properties: { a: 1 } } }), /^systemMetadata\.properties/],
    [
      upsert(pii, 'tagProperties', { name: 'a', deep: JSON.parse('['.repeat(128) + ']'.repeat(128)) }),
      /limit of 128 levels/,
    ],
  ])('names the field and the cause (%#)', async (proposal, message) => {
    expect((await (await given()).when(proposal)).errors).toMatch(message);
  });

  it('never comes of the size of a group, which asks to be split instead', async () => {
    const catalog = await given(named('x'.repeat(12 * 2 ** 20)));
    const patch = (value) => [[propose('PATCH', pii, 'tagProperties', [{ op: 'add', path: '/description', value }])]];
    await expect(catalog.commit(['a', 'b', 'c', 'd'].map(patch))).rejects.toBeInstanceOf(GroupTooLarge);
    expect((await catalog.commit([['a', 'b', 'c', 'd'].flatMap(patch)])).ends).toEqual(Array(4).fill('applied'));
  });

  it('counts the size of an aspect in bytes', async () => {
    expect((await (await given()).when(named('é'.repeat(8 * 2 ** 20)))).errors).toMatch(/limit of 16 MiB/);
  });
});
