import { describe, expect, it } from '@jest/globals';
import { columns, dataset, indexOf, not, where } from './catalogs.js';

const [FARMING, FRUIT, STONE] = ['1', '2', '3'].map((id) => `urn:li:domain:${id}`);
const [DB, SCH, LIBRARY, OTHER] = ['db', 'sch', 'lib', 'other'].map((id) => `urn:li:container:${id}`);
const [FOOD, SWEET, TERM] = ['urn:li:glossaryNode:f', 'urn:li:glossaryNode:s', 'urn:li:glossaryTerm:sugar'];
const onHive = { dataPlatformInstance: { platform: 'urn:li:dataPlatform:hive' } };
const browsedAt = (...path) => ({ browsePathsV2: { path: path.map((step) => (step.id ? step : { id: step })) } });
const terms = { terms: [{ urn: TERM }] };

const index = indexOf({
  [FARMING]: { domainProperties: { name: 'Farming' } },
  [FRUIT]: { domainProperties: { name: 'Fruit', parentDomain: FARMING } },
  [STONE]: { domainProperties: { name: 'Stone fruit', parentDomain: FRUIT } },
  [dataset('pears')]: { domains: { domains: [FRUIT] }, glossaryTerms: terms },
  [dataset('plums')]: { domains: { domains: [STONE] }, ...columns({ fieldPath: 'brix', glossaryTerms: terms }) },
  [dataset('tolls')]: { domains: { domains: ['urn:li:domain:roads'] } },
  [DB]: { containerProperties: { name: 'db' }, ...onHive },
  [SCH]: { containerProperties: { name: 'public' }, container: { container: DB }, ...onHive },
  [LIBRARY]: { containerProperties: { name: 'Library' }, container: { container: DB }, ...onHive },
  [OTHER]: { containerProperties: { name: 'public' }, ...onHive },
  [dataset('db.sch.b')]: { ...browsedAt('db', 'sch'), container: { container: SCH } },
  [dataset('books')]: browsedAt({ id: 'Library', urn: LIBRARY }),
  [dataset('moved')]: { ...browsedAt(DB, SCH), container: { container: OTHER } },
  [FOOD]: { glossaryNodeInfo: { name: 'Food' } },
  [SWEET]: { glossaryNodeInfo: { name: 'Sweet', parentNode: FOOD } },
  [TERM]: { glossaryTermInfo: { name: 'Sugar', parentNode: SWEET } },
});

describe('within', () => {
  it.each([
    ['within:Farming', ['Fruit', 'Stone fruit', 'pears', 'plums']],
    [`within:${FRUIT} type:dataset`, ['pears', 'plums']],
    ['within:"stone FRUIT"', ['plums']],
    ['within:farming -within:"Stone fruit" type:dataset', ['pears']],
    ['within:roads within:Library', ['books', 'tolls']],
    ['within:db', ['Library', 'books', 'db.sch.b', 'public']],
    ['within:Food', ['Sugar', 'Sweet', 'pears', 'plums']],
  ])('%s', (text, names) => expect(index.names(text).sort()).toEqual(names));

  it.each([
    ['within:Mining', /"Mining" names no domain, container or glossary node/],
    ['-within:urn:li:domain:404', /"urn:li:domain:404" names no domain/],
    [`within:${TERM}`, /names no domain/],
    ['within:public', /"public" names more than one .*urn:li:container:other, urn:li:container:sch/],
    ['within:Far*', /MATCHES does not apply to "within"/],
  ])('refuses %s', (text, message) => expect(() => index.search(text)).toThrow(message));

  it('neither finds a hidden parent by name nor passes through one', () => {
    const scope = [
      { entityType: 'dataset', urnGlob: '*' },
      ...[FARMING, SCH].map((urnGlob) => ({ entityType: '*', urnGlob })),
    ];
    expect(index.names('within:Farming', scope)).toEqual([]);
    expect(() => index.search('within:Fruit', scope)).toThrow(/names no domain/);
    expect(index.names('within:public', scope)).toEqual(['db.sch.b']);
  });
});

describe('browsePathV2', () => {
  const below = (urn: string) => index.names({ filter: [[where('browsePathV2', 'CONTAIN', urn)]] }).sort();
  const browsed = (path: string[]): string[] => {
    const { groups, entities } = index.reader.browse({ path, limit: 100 }, null);
    const tables = entities.filter(({ entityType }) => entityType === 'dataset');
    return [...tables.map(({ name }) => name), ...groups.flatMap(({ id }) => browsed([...path, id]))].sort();
  };

  it('matches every container above an entity, whatever its stored path says', () => {
    expect(below(DB)).toEqual(['Library', 'books', 'db.sch.b', 'public']);
    expect([SCH, LIBRARY, OTHER].map(below)).toEqual([['db.sch.b'], ['books'], ['moved']]);
  });

  it.each([[[DB]], [[DB, SCH]], [[DB, LIBRARY]], [[OTHER]]])('takes the tables that browsing shows at %p', (path) => {
    const filter = [[where('browsePathV2', 'CONTAIN', path.at(-1) ?? '')]];
    expect(index.names({ filter, entityTypes: ['dataset'] }).sort()).toEqual(
      browsed(['urn:li:dataPlatform:hive', ...path]),
    );
  });

  it('takes more containers than one match holds', () => {
    const schemas = Array.from({ length: 450 }, (_, at) => `urn:li:container:s${at}`);
    const wide = indexOf({
      [dataset('outside')]: {},
      ...Object.fromEntries(schemas.map((urn) => [urn, { container: { container: DB } }])),
      ...Object.fromEntries(schemas.map((urn, at) => [dataset(`t${at}`), { container: { container: urn } }])),
    });
    const inDb = where('browsePathV2', 'CONTAIN', DB);
    expect(wide.search({ filter: [[inDb]], entityTypes: ['dataset'] }).total).toBe(450);
    expect(wide.names({ filter: [[not(inDb)], [where('id', 'EXISTS'), not(inDb)]] })).toEqual(['outside']);
  });
});
