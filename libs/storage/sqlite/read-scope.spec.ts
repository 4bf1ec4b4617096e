import { expect, it } from '@jest/globals';
import { rightsOf } from '#core/access';
import { compileScope } from './read-scope.js';
import { bound, derivesFromDescription, described, table, TestLog, TestReplica, upstreams } from './replica.fixture.js';

const [FINANCE, TAX, ANA, TEAM] = ['domain:finance', 'domain:tax', 'corpuser:ana', 'corpGroup:team'].map(
  (key) => `urn:li:${key}`,
);
const scopeOf = (traits) => rightsOf([{ actions: ['READ'], type: '*', name: '*', ...traits }], ANA).readScope;
const namesIn = (found) => found.map(({ urn }) => urn.split(',')[1]).sort();
const find = ({ index }, scope, query = {}) => index.search({ limit: 99, ...query }, scope);

it('follows each change of domains, their parents, owners and groups', () => {
  const [log, replica] = [new TestLog(), new TestReplica()];
  const scope = [...scopeOf({ domain: FINANCE }), ...scopeOf({ owned: true })];
  const seen = () => namesIn(find(replica.follow(log), scope).results);
  log.write(table('a'), 'domains', { domains: [FINANCE] }).write(table('b'), 'domains', { domains: [TAX] });
  log.write(table('c'), 'ownership', { owners: [{ owner: TEAM, type: 'NONE' }] });
  expect(seen()).toEqual(['a']);
  log.write(TAX, 'domainProperties', { name: 'Tax', parentDomain: FINANCE });
  expect(seen()).toEqual(['a', 'b']);
  log.write(ANA, 'groupMembership', { groups: [TEAM] }).write(table('a'), 'domains', { domains: [] });
  expect(seen()).toEqual(['b', 'c']);
  log.purge(table('c'), 'ownership').delete(TAX);
  expect(seen()).toEqual([]);
});

it('reads the entities of a trait again only when one has gained or lost it', () => {
  const log = new TestLog().write(table('a'), 'domains', { domains: [FINANCE] });
  const replica = new TestReplica();
  const compiled = () => compileScope(replica.follow(log).db, scopeOf({ domain: FINANCE }));
  const first = compiled();
  log.write(table('b'), 'domains', { domains: [TAX] }).write(table('a'), 'datasetProperties', described('new'));
  expect(compiled()).toBe(first);
  log.write(table('b'), 'domains', { domains: [FINANCE] });
  expect([first, compiled()].map(({ admits }) => admits(table('b')))).toEqual([false, true]);
});

it('judges each name of an asset by its own values, and regroups when those change', () => {
  const log = new TestLog().write(table('a'), 'siblings', { siblings: [table('b'), table('c')], primary: true });
  for (const name of 'abc') log.write(table(name), 'domains', { domains: name === 'c' ? [] : [FINANCE] });
  const replica = new TestReplica();
  const assets = () =>
    find(replica.follow(log), scopeOf({ domain: FINANCE }), { merge: true }).results.map(({ names }) => names);
  expect(assets()).toEqual([[table('a'), table('b')]]);
  log.write(table('b'), 'domains', { domains: [] }).write(table('c'), 'domains', { domains: [FINANCE] });
  expect(assets()).toEqual([[table('a'), table('c')]]);
});

it('judges the past by the present', () => {
  const log = new TestLog()
    .write(table('b'), 'upstreamLineage', upstreams('a'))
    .write(table('c'), 'upstreamLineage', upstreams('a'));
  for (const name of 'ab') log.write(table(name), 'domains', { domains: [FINANCE] });
  const asOf = { sequence: log.head };
  log.write(table('b'), 'domains', { domains: [] }).write(table('c'), 'domains', { domains: [FINANCE] });
  const { index } = new TestReplica().follow(log);
  const { assets } = index.impact({ urn: table('a'), direction: 'downstream', asOf }, scopeOf({ domain: FINANCE }));
  expect(namesIn(assets)).toEqual(['c']);
});

it('gives nothing for a tag that a plugin derived, which the coordinator cannot see', () => {
  const log = new TestLog().write(table('a'), 'datasetProperties', described('gold'));
  const replica = new TestReplica(bound(derivesFromDescription)).follow(log);
  expect(replica.find('tags:urn:li:tag:gold')).toEqual(['a']);
  expect(find(replica, scopeOf({ tag: 'urn:li:tag:gold' })).total).toBe(0);
  expect(replica.keys.logged([table('a')], ['globalTags'])).toEqual([]);
});
