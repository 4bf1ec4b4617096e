import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { ACTIONS, ANONYMOUS, isAllowed, rightsOf, statedIn } from '#core/access';
import { catalogWith, orders, pii, plugin, propose, upsert } from './given.fixture.js';

const [ANA, BEN, TEAM] = ['urn:li:corpuser:ana', 'urn:li:corpuser:ben', 'urn:li:corpGroup:team'];
const [FINANCE, TAX, HR] = ['finance', 'tax', 'hr'].map((id) => `urn:li:domain:${id}`);
const salaries = orders.replace('shop.orders', 'hr.salaries');
const columnOf = (urn) => `urn:li:schemaField:(${urn},id)`;

const grant = (actions, rest) => ({ actions, type: '*', name: '*', ...rest });
const both = (rest) => grant(['READ', 'WRITE'], rest);
const ana = (...grants) => ({ actor: ANA, ...rightsOf(grants, ANA) });

const described = (urn) => upsert(urn, 'editableDatasetProperties', { description: 'new' });
const ownedBy = (urn, ...owners) =>
  upsert(urn, 'ownership', { owners: owners.map((owner) => ({ owner, type: 'NONE' })) });
const tagged = (urn, ...tags) => upsert(urn, 'globalTags', { tags: tags.map((tag) => ({ tag })) });
const inDomains = (urn, ...domains) => upsert(urn, 'domains', { domains });
const under = (urn, parentDomain) =>
  upsert(urn, 'domainProperties', { name: 'd', ...(parentDomain && { parentDomain }) });
const memberOf = (urn, ...groups) => upsert(urn, 'groupMembership', { groups });
const exists = (urn) => upsert(urn, 'status', { removed: false });

async function given(stored, ...plugins) {
  const catalog = catalogWith(...plugins);
  const vocabulary = [under(FINANCE), under(TAX, FINANCE), under(HR), upsert(pii, 'tagProperties', { name: 'pii' })];
  expect((await catalog.when(...vocabulary, ...stored)).errors).toBe('');
  return {
    ...catalog,
    together: (principal, ...proposals) => catalog.commit([[proposals]], principal),
    inTurn: (principal, ...proposals) => catalog.commit([proposals.map((each) => [each])], principal),
  };
}

describe('a write is allowed by what the entity is', () => {
  it.each([
    ['its domain', { domain: FINANCE }, [inDomains(orders, HR, FINANCE)], 'applied'],
    ['a domain above its own', { domain: FINANCE }, [inDomains(orders, TAX)], 'applied'],
    ['a domain below its own', { domain: TAX }, [inDomains(orders, FINANCE)], 'forbidden'],
    ['its tag', { tag: pii }, [tagged(orders, pii)], 'applied'],
    ['a tag of its column', { tag: pii }, [exists(orders), tagged(columnOf(orders), pii)], 'forbidden'],
    ['its owner', { owned: true }, [ownedBy(orders, BEN, ANA)], 'applied'],
    ["its owner's member", { owned: true }, [ownedBy(orders, TEAM), memberOf(ANA, TEAM)], 'applied'],
    [
      'a native member',
      { owned: true },
      [ownedBy(orders, TEAM), upsert(ANA, 'nativeGroupMembership', { nativeGroups: [TEAM] })],
      'applied',
    ],
    ["somebody else's group", { owned: true }, [ownedBy(orders, TEAM), memberOf(BEN, TEAM)], 'forbidden'],
    ['one of two conditions', { owned: true, tag: pii }, [ownedBy(orders, ANA)], 'forbidden'],
    ['both of two conditions', { owned: true, tag: pii }, [ownedBy(orders, ANA), tagged(orders, pii)], 'applied'],
    ['another type', { owned: true, type: 'chart' }, [ownedBy(orders, ANA)], 'forbidden'],
    ['another name', { owned: true, name: '*,hr.*' }, [ownedBy(orders, ANA)], 'forbidden'],
    [
      'its sibling',
      { owned: true },
      [ownedBy(salaries, ANA), upsert(orders, 'siblings', { siblings: [salaries], primary: true })],
      'forbidden',
    ],
  ])('%s', async (_, traits, stored, end) => {
    const { together } = await given(stored);
    expect((await together(ana(both(traits)), described(orders))).ends).toEqual([end]);
  });

  it('covers the columns of a dataset, by its traits and never by their own', async () => {
    const { inTurn } = await given([tagged(orders, pii), exists(salaries), tagged(columnOf(salaries), pii)]);
    const writes = [orders, salaries].map((urn) => exists(columnOf(urn)));
    expect((await inTurn(ana(both({ type: 'dataset', tag: pii })), ...writes)).ends).toEqual(['applied', 'forbidden']);
  });

  it('refuses what exists and what does not alike, before any condition, and as a missing name is refused', async () => {
    const { inTurn } = await given([ownedBy(orders, BEN)]);
    const tries = [orders, salaries].flatMap((urn) => [
      { ...ownedBy(urn, ANA), changeType: 'CREATE' },
      { ...ownedBy(urn, ANA), changeType: 'UPDATE' },
      { ...ownedBy(urn, ANA), headers: { 'If-Version-Match': '7' } },
      propose('PATCH', urn, 'ownership', [{ op: 'test', path: '/owners', value: [] }]),
      propose('DELETE', urn, undefined),
    ]);
    const rejections = async (principal) => (await inTurn(principal, ...tries)).outcomes.map((each) => each.rejection);
    const [byName] = await rejections(ana());
    expect(await rejections(ana(both({ owned: true })))).toEqual(tries.map(() => byName));
  });

  it('judges an atomic request by the state before it, and other proposals each in its turn', async () => {
    const handOver = [ownedBy(orders, BEN), described(orders)];
    const ends = async (how) =>
      (await (await given([ownedBy(orders, ANA)]))[how](ana(both({ owned: true })), ...handOver)).ends;
    expect([await ends('together'), await ends('inTurn')]).toEqual([
      ['applied', 'applied'],
      ['applied', 'forbidden'],
    ]);
  });

  it('loads nothing more for a role without such grants, or for an owner', async () => {
    const loadsOf = async (principal) =>
      (await (await given([ownedBy(orders, ANA)])).together(principal, described(orders))).loads;
    expect(
      await Promise.all([ANONYMOUS, ana(both({ type: 'dataset' })), ana(both({ owned: true }))].map(loadsOf)),
    ).toEqual([1, 1, 1]);
  });
});

describe("a write may not widen its writer's access", () => {
  const blind = grant(['WRITE']);
  const reading = (traits) => grant(['READ'], traits);
  const addTag = propose('PATCH', orders, 'globalTags', [{ op: 'add', path: `/tags/${pii}`, value: { tag: pii } }]);

  it.each([
    ['a tag', [blind, reading({ tag: pii })], [tagged(orders, pii)], 'READ on this entity'],
    ['a patch', [blind, reading({ tag: pii })], [addTag], 'READ on this entity'],
    ['a subdomain', [blind, reading({ domain: FINANCE })], [inDomains(orders, TAX)], 'READ on this entity'],
    ['an owner', [blind, reading({ owned: true })], [ownedBy(orders, ANA)], 'READ on this entity'],
    ['a new entity', [blind, reading({ owned: true })], [ownedBy(salaries, ANA)], 'READ on this entity'],
    [
      'the last of two conditions',
      [blind, reading({ owned: true, tag: pii })],
      [tagged(orders, pii), ownedBy(orders, ANA)],
      'READ on this entity',
    ],
    ['columns', [both({ type: 'dataset' }), both({ owned: true })], [ownedBy(orders, ANA)], 'READ on its columns'],
    [
      'a parent domain',
      [both({ type: 'domain' }), grant(['WRITE'], { domain: FINANCE })],
      [under(HR, TAX)],
      'WRITE on the assets of this domain',
    ],
    [
      'a group',
      [both({ type: 'corpuser' }), both({ owned: true })],
      [memberOf(ANA, TEAM)],
      `READ on what ${TEAM} owns`,
    ],
  ])('by %s', async (_, grants, proposals, gain) => {
    const { together } = await given([exists(orders)]);
    const { drafts, errors } = await together(ana(...grants), ...proposals);
    expect([drafts, errors]).toEqual([[], expect.stringContaining(`this would give ${ANA} ${gain}, and`)]);
  });

  it('by a side effect', async () => {
    const claims = plugin('mcpSideEffect', 'editableDatasetProperties', { propose: () => [ownedBy(salaries, ANA)] });
    const { together } = await given([ownedBy(orders, ANA)], claims);
    expect((await together(ana(both({ owned: true })), described(orders))).errors).toContain('may not widen');
  });

  it.each([
    ['labels what it has already', [both({ owned: true }), both({ tag: pii })], tagged(orders, pii)],
    ['shares what it owns', [both({ owned: true })], ownedBy(orders, ANA, BEN)],
    [
      'moves a domain within its own',
      [both({ type: 'domain' }), both({ domain: FINANCE })],
      under(`${TAX}-eu`, FINANCE),
    ],
    [
      'moves a domain between two of its own',
      [both({ type: 'domain' }), both({ domain: FINANCE }), both({ domain: HR })],
      under(TAX, HR),
    ],
    ['puts somebody else in a group', [both({ type: 'corpuser' }), both({ owned: true })], memberOf(BEN, TEAM)],
    [
      'owns a new term that it may write anyway',
      [both({ type: 'glossaryTerm' }), both({ owned: true })],
      ownedBy('urn:li:glossaryTerm:t', ANA),
    ],
    ['may do everything', [both(), both({ owned: true })], memberOf(ANA, TEAM)],
  ])('so it stands if the writer %s', async (_, grants, proposal) => {
    const { together } = await given([ownedBy(orders, ANA), under(`${TAX}-eu`, TAX)]);
    expect((await together(ana(...grants), proposal)).ends).toEqual(['applied']);
  });

  it('whatever the grants, the state and the batch', async () => {
    const [asset, domain] = [fc.constantFrom(orders, salaries), fc.constantFrom(FINANCE, TAX, HR)];
    const anyWrite = fc.oneof(
      fc.tuple(asset, fc.subarray([ANA, BEN, TEAM])).map(([urn, owners]) => ownedBy(urn, ...owners)),
      fc.tuple(asset, fc.subarray([pii])).map(([urn, tags]) => tagged(urn, ...tags)),
      fc.tuple(asset, domain).map(([urn, one]) => inDomains(urn, one)),
      fc.tuple(domain, fc.option(domain)).map(([urn, parent]) => under(urn, parent)),
      fc.subarray([TEAM]).map((groups) => memberOf(ANA, ...groups)),
      asset.map((urn) => propose('DELETE', urn, undefined)),
    );
    const anyGrant = fc.record(
      {
        actions: fc.subarray([...ACTIONS], { minLength: 1 }),
        type: fc.constantFrom('*', 'dataset', 'schemaField'),
        name: fc.constantFrom('*', '*', '*shop*', '*,id)'),
        domain,
        tag: fc.constant(pii),
        owned: fc.constant(true),
      },
      { requiredKeys: ['actions', 'type', 'name'] },
    );
    const writesAll = ['dataset', 'domain', 'corpuser'].map((type) => grant(['WRITE'], { type }));
    const anyRole = fc.tuple(fc.subarray(writesAll), fc.array(anyGrant, { minLength: 1, maxLength: 3, size: 'max' }));
    const urns = [orders, salaries, columnOf(orders), columnOf(salaries)];
    const seen = { applied: 0, widening: 0 };

    const writes = fc.array(anyWrite, { maxLength: 8 });
    const property = fc.asyncProperty(anyRole, writes, writes, fc.boolean(), async (role, stored, batch, atomic) => {
      const catalog = await given([]);
      await catalog.inTurn(ANONYMOUS, ...stored);
      const principal = ana(...role.flat());
      const stated = (urn, aspectName) => statedIn(urn, aspectName, JSON.stringify(catalog.value(urn, aspectName)));
      const access = () =>
        ACTIONS.flatMap((action) =>
          urns.filter((urn) => isAllowed(principal, action, urn, stated)).map((urn) => action + urn),
        );
      const before = access();
      const { ends, errors } = await catalog[atomic ? 'together' : 'inTurn'](principal, ...batch);
      expect(access().filter((each) => !before.includes(each))).toEqual([]);
      seen.applied += Number(ends.includes('applied'));
      seen.widening += Number(errors.includes('may not widen'));
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
    expect(Math.min(seen.applied, seen.widening)).toBeGreaterThan(20);
  });
});
