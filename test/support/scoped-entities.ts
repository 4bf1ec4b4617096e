// Entities with awkward names and traits, and grants that read some of them.

import fc from 'fast-check';
import { tableUrn } from '#core/tables';

const text = (units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 3 });
const anyUrn = fc.oneof(
  fc.tuple(text('a25%(.\\␟'), fc.constantFrom('druid', 'ext')).map(([name, schema]) => tableUrn({ schema, name })),
  fc.tuple(fc.constantFrom('tag', 'corpuser'), text('a5%.\\\n')).map(([type, name]) => `urn:li:${type}:${name}`),
);
const DOMAINS = ['a', 'b', 'c', "d'?$1", 'e'].map((id) => `urn:li:domain:${id}`);
const TAGS = ['a', '\\u0000', '?'].map((id) => `urn:li:tag:${id}`);
export const OWNERS = ["corpuser:o'a", 'corpuser:b', 'corpGroup:a', 'corpGroup:b', 'corpGroup:c'].map(
  (key) => `urn:li:${key}`,
);
const byName = {
  actions: fc.constant(['READ']),
  type: fc.constantFrom('*', 'DATASOURCE', 'EXTERNAL', 'tag', 'ta', 'schemaField'),
  name: text('****a5%(.\\␟'),
};
const byTraits = { domain: fc.constantFrom(...DOMAINS), tag: fc.constantFrom(...TAGS), owned: fc.constant(true) };
export const anyGrant = fc.oneof(
  fc.record(byName),
  fc.record({ ...byName, name: fc.constantFrom('*', '*', '*a*'), ...byTraits }, { requiredKeys: Object.keys(byName) }),
);
const ASSETS = [...new Set(fc.sample(anyUrn, { seed: 1, numRuns: 100 }))];
const COLUMNS = ASSETS.slice(0, 30).map((urn, at) => `urn:li:schemaField:(${urn},${['a', 'f(b,c)'][at % 2]})`);
export const URNS = [...ASSETS, ...COLUMNS, `urn:li:schemaField:(${COLUMNS[0]},a)`].sort();

/** One value for each URN, and traits for most. A value may hold what `jsonb` refuses, and a trait's URN in other places. */
export function storedValues() {
  const noise = { sourceDetail: { tag: TAGS[0], owner: OWNERS[0], odd: '\0 \ud800 \\u0000' } };
  const anyTraits = fc.record(
    {
      domains: fc.subarray(DOMAINS).map((domains) => ({ domains })),
      globalTags: fc.subarray(TAGS).map((tags) => ({ tags: tags.map((tag) => ({ tag, attribution: noise })) })),
      ownership: fc
        .subarray(OWNERS)
        .map((owners) => ({ owners: owners.map((owner) => ({ owner, attribution: noise })) })),
    },
    { requiredKeys: [] },
  );
  const traits = fc.sample(anyTraits, { seed: 1, numRuns: URNS.length });
  return [
    ...URNS.map((urn) => [urn, 'status', { removed: false }]),
    ...URNS.flatMap((urn, at) => Object.entries(traits[at]).map((entry) => [urn, ...entry])),
    // The first two make a loop, which the others hang under.
    ...[1, 0, 1, 2].map((parent, at) => [
      DOMAINS[at],
      'domainProperties',
      { name: 'd', parentDomain: DOMAINS[parent] },
    ]),
    [OWNERS[0], 'groupMembership', { groups: [OWNERS[2], OWNERS[1]] }],
    [OWNERS[0], 'nativeGroupMembership', { nativeGroups: [OWNERS[3]] }],
  ].map(([urn, aspectName, value]) => ({ urn, aspectName, value: JSON.stringify(value) }));
}
