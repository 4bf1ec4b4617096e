import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { compileModel, loadModel } from '#model/registry';
import { hiddenRemains, keepHidden, referencesIn, withoutHidden } from './index.js';

const folder = mkdtempSync(join(tmpdir(), 'cadastre-model-'));
writeFileSync(join(folder, 'entity-registry.yml'), 'id: probes\nentities: [{ name: dataset, aspects: [probe] }]');
writeFileSync(
  join(folder, 'Probe.pdl'),
  `namespace t
  import com.linkedin.common.Urn
  @Aspect = { "name": "probe" } record Probe {
    one: optional Urn  many: array[Urn] = []  byName: map[string, Urn] = {}  either: optional union[Urn, int]
    steps: array[Step] = []  note: optional string  @Code = true script: optional string
  }
  record Step { name: string  reads: Urn  writes: optional Urn }`,
);
const model = compileModel(loadModel([folder]).definition);
rmSync(folder, { recursive: true });

const table = (name: string) => `urn:li:dataset:(urn:li:dataPlatform:hive,${name},PROD)`;
const column = (urn: string, name = 'id') => `urn:li:schemaField:(${urn},${name})`;
const [own, open, secret] = ['own', 'open', 'secret'].map(table);
const mayRead = (urn: string) => !urn.includes('secret') && !urn.includes('schemaField');
const sight = (aspectName: string) => ({ model, urn: own, aspectName, mayRead });
const tags = (...names: string[]) => ({ tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });
const edge = (upstreams: string[], rest = {}) => ({
  upstreamType: 'FIELD_SET',
  upstreams: upstreams.map((urn) => column(urn)),
  downstreamType: 'FIELD',
  downstreams: [column(own)],
  ...rest,
});

describe('what a caller sees', () => {
  it('follows the schema of a custom aspect', () => {
    const stored = {
      one: secret,
      many: [open, column(secret), column(open), 'urn:x:unknown:secret'],
      byName: { a: secret, b: open, [secret]: open },
      either: { string: secret },
      steps: [
        { name: 'a', reads: secret },
        { name: 'b', reads: open, writes: secret },
      ],
      note: 'copied from secret',
      script: 'SELECT 1',
      unknown: [{ of: secret, kept: 'urn:ogc:secret' }],
    };
    expect(withoutHidden(sight('probe'), stored)).toEqual({
      many: [open, column(open)],
      byName: { b: open },
      steps: [{ name: 'b', reads: open }],
      note: 'copied from secret',
      unknown: [{ kept: 'urn:ogc:secret' }],
    });
  });

  it('is nothing of an aspect that cannot be without the reference', () => {
    expect(withoutHidden(sight('container'), { container: 'urn:li:container:secret' })).toBeUndefined();
  });

  it('is the stored object if nothing is hidden, with platforms, actors and the parts of its own URN', () => {
    const blind = { ...sight('probe'), urn: column(secret), mayRead: () => false };
    const stored = { many: ['urn:li:dataPlatform:hive', secret, column(secret, 'other')] };
    expect(withoutHidden(blind, stored)).toBe(stored);
    const deprecation = { deprecated: true, note: '', actor: 'urn:li:corpuser:secret' };
    expect(withoutHidden(sight('deprecation'), deprecation)).toBe(deprecation);
  });

  it.each(['corpGroup', 'corpUser'])('is all of a value that a %s stamped', (type) => {
    const stored = { terms: [], auditStamp: { time: 1, actor: `urn:li:${type}:secret` } };
    expect(withoutHidden(sight('glossaryTerms'), stored)).toBe(stored);
  });

  it('is all of a description that only begins with a URN', () => {
    const stored = { description: `${secret} feeds this table` };
    expect(withoutHidden(sight('editableDatasetProperties'), stored)).toBe(stored);
  });

  it('has a column transform only with all of its upstreams, and no entry that lost them all', () => {
    const stored = [[open], [open, secret], [secret]].map((urns) => edge(urns, { transformOperation: 'a + b' }));
    expect(withoutHidden(sight('upstreamLineage'), { upstreams: [], fineGrainedLineages: stored })).toEqual({
      upstreams: [],
      fineGrainedLineages: [stored[0], edge([open])],
    });
  });

  it("has a placeholder for a view's SQL", () => {
    const view = { materialized: false, viewLanguage: 'SQL' };
    const stored = { ...view, viewLogic: 'FROM secret', formattedViewLogic: 'FROM  secret' };
    expect(withoutHidden(sight('viewProperties'), stored)).toEqual({ ...view, viewLogic: '(hidden)' });
  });
});

describe('what a write keeps', () => {
  const notes = (...items: object[]) => ({ editableSchemaFieldInfo: items });

  it('puts hidden items back in their places', () => {
    expect(keepHidden(sight('globalTags'), tags('secret1', 'a', 'secret2', 'b'), tags('a', 'c'))).toEqual(
      tags('secret1', 'a', 'secret2', 'c'),
    );
  });

  it("keeps a column's hidden tags when its notes change or go", () => {
    const stored = notes({ fieldPath: 'id', description: 'old', globalTags: tags('a', 'secret') });
    const kept = (sent) => keepHidden(sight('editableSchemaMetadata'), stored, sent);
    expect(kept(notes({ fieldPath: 'id', description: 'new' }))).toEqual(
      notes({ fieldPath: 'id', description: 'new', globalTags: tags('secret') }),
    );
    expect(kept(notes())).toEqual(notes({ fieldPath: 'id', globalTags: tags('secret') }));
  });

  it('keeps the hidden upstreams of column lineage that is removed, and lets an upstream go with its query', () => {
    const upstreams = [{ dataset: open, type: 'COPY', query: 'urn:li:query:secret' }];
    const stored = { upstreams, fineGrainedLineages: [edge([open, secret])] };
    expect(keepHidden(sight('upstreamLineage'), stored, { upstreams: [] })).toEqual({
      upstreams: [],
      fineGrainedLineages: [edge([secret])],
    });
  });

  it.each([
    ['one', { one: secret }, { one: open }],
    ['either', { either: { string: secret } }, { either: { int: 1 } }],
    ['script', { script: 'old' }, { script: 'new' }],
  ])('refuses to replace the hidden %s', (field, stored, sent) => {
    expect(() => keepHidden(sight('probe'), stored, sent)).toThrow(`${field} holds a value that is hidden`);
  });

  it('gives the writer back what they sent, and loses no hidden reference', () => {
    let seed = 1;
    const below = (count: number) => (seed = (seed * 48271) % 2147483647) % count;
    const valueOf = (urns: string[]) => {
      const some = () => urns.filter(() => below(2) === 0);
      return {
        many: some(),
        byName: Object.fromEntries(some().map((urn) => [urn.slice(-12), urn])),
        steps: some().map((reads) => ({ name: reads.slice(-12), reads })),
      };
    };
    const [probe, shown] = [sight('probe'), ['a', 'b', 'c'].map(table)];
    const secretsIn = (value = {}) => [...referencesIn(probe, value)].filter((urn) => !mayRead(urn)).sort();
    for (let round = 0; round < 300; round++) {
      const [stored, sent] = [valueOf([table('secret1'), ...shown, table('secret2')]), valueOf(shown)];
      const kept = keepHidden(probe, stored, sent);
      expect(withoutHidden(probe, kept)).toEqual(sent);
      expect(secretsIn(kept)).toEqual(secretsIn(stored));
      expect(secretsIn(hiddenRemains(probe, stored))).toEqual(secretsIn(stored));
      expect(keepHidden(probe, stored, withoutHidden(probe, stored))).toEqual(stored);
    }
  });
});
