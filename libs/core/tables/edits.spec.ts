import { describe, expect, it } from '@jest/globals';
import type { JsonObject } from '#base/json';
import type { EditResult, Proposal } from '#core/events';
import { aspectOf, specOf, type SpecAspect } from './aspect.js';
import { readDelta } from './delta.js';
import { planTables } from './plan.js';
import { editTable } from './proposals.js';
import { readSpec } from './rules.js';

const id = { schema: 'druid', name: 'orders' };
const spec = (properties: JsonObject = {}, names = 'abc') =>
  readSpec('druid', { type: 'datasource', properties, columns: [...names].map((name) => ({ name })) });

function decide({ edit }: Proposal, properties: JsonObject | null = {}): EditResult | undefined {
  const stored = properties ? { ...aspectOf(spec(properties)), creationTime: 5, updateTime: 10 } : undefined;
  return edit?.(stored, { lastVersion: 10, nextVersion: 20 });
}

function edited(request: JsonObject, properties?: JsonObject) {
  const result = decide(editTable(id, request), properties);
  return result?.action === 'write' ? specOf(result.value as SpecAspect) : result?.action;
}

describe('edits', () => {
  it.each<[JsonObject, JsonObject, JsonObject]>([
    [
      { type: 'hideColumns', columns: ['b', 'a', 'b'] },
      { hiddenColumns: ['a', 'a'] },
      { hiddenColumns: ['a', 'a', 'b'] },
    ],
    [{ type: 'unhideColumns', columns: ['a'] }, { hiddenColumns: ['a', 'b', 'a'] }, { hiddenColumns: ['b'] }],
    [{ type: 'unhideColumns', columns: ['x'] }, { hiddenColumns: [] }, {}],
    [{ type: 'updateProperties', properties: { a: null, b: { y: 1 } } }, { a: 1, b: { x: 1 } }, { b: { y: 1 } }],
    [
      { type: 'updateProperties', properties: { hiddenColumns: [] } },
      { hiddenColumns: ['a'] },
      { hiddenColumns: ['a'] },
    ],
    [
      { type: 'updateProperties', properties: { clusterKeys: [{ column: 'c' }, { column: 'a', desc: true }] } },
      { clusterKeys: [{ column: 'a' }, { column: 'b' }] },
      { clusterKeys: [{ column: 'a', desc: true }, { column: 'b' }, { column: 'c' }] },
    ],
  ])('%j on %j gives %j', (request, before, after) => {
    expect(edited(request, before)).toEqual(spec(after));
  });

  it.each([
    ['c', 'FIRST', 'cab'],
    ['a', 'LAST', 'bca'],
    ['c', 'BEFORE', 'acb'],
    ['a', 'AFTER', 'bac'],
    ['a', 'BEFORE', 'abc'],
  ])('moves %s %s (b) to give %s', (column, where, order) => {
    expect(edited({ type: 'moveColumn', column, where, anchor: 'b' })).toEqual(spec({}, order));
  });

  it.each<JsonObject>([
    { type: 'hideColumns' },
    { type: 'unhideColumns', columns: ['a'] },
    { type: 'dropColumns', columns: ['x'] },
    { type: 'updateProperties', properties: {} },
    { type: 'updateColumns', columns: null },
  ])('%j is a no-op, but needs the table', (request) => {
    expect(edited(request)).toBe('keep');
    expect(decide(editTable(id, request), null)).toMatchObject({ code: 'notFound' });
  });

  it.each<JsonObject>([
    { type: 'hideColumns', columns: ['__time'] },
    { type: 'moveColumn', column: 'x', where: 'LAST' },
    { type: 'updateColumns', columns: [{ name: 'a', dataType: 'INT' }] },
    { type: 'updateProperties', properties: { clusterKeys: [{ column: 'a' }, { column: 'a' }] } },
  ])('%j is rejected for its result', (request) => {
    expect(decide(editTable(id, request))).toMatchObject({ action: 'reject', code: 'invalid' });
  });
});

describe('deltas', () => {
  const delta = (body: JsonObject) => readDelta(body, () => undefined);

  it('ignores one that is not newer than the last version, also after a delete', () => {
    expect(decide(delta({ id, spec: spec(), updateTime: 10 }), null)).toEqual({ action: 'keep' });
  });

  it('takes a newer one at its own version', () => {
    const result = decide(delta({ id, spec: spec(), updateTime: 11 }), null);
    expect(result).toMatchObject({ version: 11, value: { creationTime: 11 } });
  });

  it('replaces one half of a spec and keeps the other', () => {
    const result = decide(delta({ type: 'COLUMNS_UPDATE', table: { id, spec: spec({ lost: 1 }, 'x') } }), { kept: 1 });
    expect(result).toMatchObject({ value: { ...aspectOf(spec({ kept: 1 }, 'x')), creationTime: 5 } });
  });
});

describe('plans', () => {
  const stored = (spec: ReturnType<typeof readSpec>) => [
    { id, spec, creationTime: 1, updateTime: 7, state: 'ACTIVE' as const },
  ];

  it('lists each difference against the version that it saw', () => {
    expect(planTables([{ id, spec: spec({ sealed: true }, 'cad') }], stored(spec({ sealed: false })))).toMatchObject([
      {
        action: 'update',
        version: 7,
        differences: [
          '~ property sealed: false -> true',
          '- column b: any type',
          '+ column d: any type',
          '~ column order: c, a, d',
        ],
      },
    ]);
  });

  it('says that a credential changes without showing it', () => {
    const source = (secret: string) =>
      spec({ source: { uris: [`https://u:${secret}@h/p?key=${secret}`], password: secret } });
    expect(planTables([{ id, spec: source('new') }], stored(source('old')))[0]?.differences).toEqual([
      '~ property source: a hidden value changes',
    ]);
  });
});
