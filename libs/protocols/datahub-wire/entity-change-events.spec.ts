import { expect, it } from '@jest/globals';
import { entityChangeEvents, mayHaveEvents, platformEventOf } from './entity-change-events.js';

const urn = 'urn:li:dataset:(urn:li:dataPlatform:postgres,a,PROD)';
const EMAIL = `urn:li:schemaField:(${urn},email)`;
const [PII, ANA, TERM, DOMAIN, PROPERTY] = [
  'tag:pii',
  'corpuser:ana',
  'glossaryTerm:t',
  'domain:d',
  'structuredProperty:p',
].map((key) => `urn:li:${key}`);
const tagged = { tags: [{ tag: PII }] };
const email = (rest = {}) => ({ fields: [{ fieldPath: 'email', nativeDataType: 'text', nullable: true, ...rest }] });
const edited = (rest) => ({ editableSchemaFieldInfo: [{ fieldPath: 'email', ...rest }] });
const owners = (...types) => ({
  owners: types.map((type) => ({ owner: ANA, type })),
  lastModified: { time: types.length },
});
const property = (string) => ({ properties: [{ propertyUrn: PROPERTY, values: [{ string }] }] });
const event = (category, operation, modifier = undefined, parameters = {}, entityUrn = urn) => ({
  category,
  operation,
  entityUrn,
  ...(modifier && { modifier }),
  ...(Object.keys(parameters).length > 0 && { parameters }),
});
const ofEmail = { fieldPath: 'email', parentUrn: urn };
const eventsOf = (aspectName, previousValue, value) =>
  entityChangeEvents({ urn, aspectName, previousValue, value, time: 5, actor: ANA });

it.each([
  ['datasetKey', undefined, {}, [event('LIFECYCLE', 'CREATE')]],
  ['datasetKey', {}, undefined, [event('LIFECYCLE', 'HARD_DELETE')]],
  ['status', undefined, { removed: false }, []],
  ['status', { removed: false }, { removed: true }, [event('LIFECYCLE', 'SOFT_DELETE')]],
  ['status', { removed: true }, { removed: false }, [event('LIFECYCLE', 'REINSTATE')]],
  ['status', { removed: true }, undefined, []],
  ['globalTags', undefined, tagged, [event('TAG', 'ADD', PII, { tagUrn: PII, context: '{}' })]],
  ['globalTags', tagged, { tags: [{ tag: PII, context: 'x' }] }, []],
  [
    'glossaryTerms',
    { terms: [{ urn: TERM }] },
    { terms: [] },
    [event('GLOSSARY_TERM', 'REMOVE', TERM, { termUrn: TERM })],
  ],
  [
    'domains',
    undefined,
    { domains: [DOMAIN], domainAssociations: [{ domain: DOMAIN }] },
    [event('DOMAIN', 'ADD', DOMAIN, { domainUrn: DOMAIN })],
  ],
  [
    'ownership',
    owners('DATAOWNER'),
    owners('PRODUCER'),
    [
      event('OWNERSHIP', 'REMOVE', ANA, { ownerType: 'DATAOWNER' }),
      event('OWNERSHIP', 'ADD', ANA, { ownerUrn: ANA, ownerType: 'PRODUCER' }),
    ],
  ],
  [
    'structuredProperties',
    property('a'),
    property('b'),
    [event('STRUCTURED_PROPERTY', 'MODIFY', PROPERTY, { propertyValues: '["b"]' })],
  ],
  [
    'datasetProperties',
    { description: 'a' },
    { name: 'n' },
    [event('DOCUMENTATION', 'REMOVE', undefined, { description: 'a' })],
  ],
  [
    'deprecation',
    undefined,
    { deprecated: true, note: 'n', decommissionTime: 7 },
    [event('DEPRECATION', 'MODIFY', undefined, { status: 'DEPRECATED', note: 'n', timestamp: '7' })],
  ],
  [
    'schemaMetadata',
    email(),
    { fields: [] },
    [event('TECHNICAL_SCHEMA', 'REMOVE', EMAIL, { fieldPath: 'email', fieldUrn: EMAIL, nullable: true })],
  ],
  [
    'schemaMetadata',
    email(),
    email({ nativeDataType: 'int' }),
    [event('TECHNICAL_SCHEMA', 'MODIFY', EMAIL, { modificationCategory: 'TYPE_CHANGE' })],
  ],
  [
    'schemaMetadata',
    undefined,
    email({ globalTags: tagged }),
    [event('TECHNICAL_SCHEMA', 'ADD', EMAIL), event('TAG', 'ADD', PII, ofEmail, EMAIL)],
  ],
  [
    'schemaMetadata',
    email(),
    email({ description: 'd' }),
    [event('DOCUMENTATION', 'ADD', 'email', { description: 'd', ...ofEmail }, EMAIL)],
  ],
  [
    'editableSchemaMetadata',
    edited({ globalTags: tagged }),
    undefined,
    [event('TAG', 'REMOVE', PII, { tagUrn: PII, ...ofEmail }, EMAIL)],
  ],
  [
    'assertionRunEvent',
    undefined,
    { status: 'COMPLETE', asserteeUrn: urn, result: { type: 'FAILURE' } },
    [event('RUN', 'COMPLETED', undefined, { assertionResult: 'FAILURE', asserteeUrn: urn })],
  ],
  [
    'dataProcessInstanceRunEvent',
    undefined,
    { status: 'STARTED', attempt: 2 },
    [event('RUN', 'STARTED', undefined, { attempt: 2 })],
  ],
])('tells of %s going from %j to %j', (aspectName, before, after, expected) => {
  expect(mayHaveEvents(urn, aspectName)).toBe(true);
  expect(eventsOf(aspectName, before, after)).toMatchObject(expected);
});

it('wraps an event in ASCII, whatever its text', () => {
  const [found] = eventsOf('datasetProperties', undefined, { description: '之后 😀' });
  const { name, header, payload } = platformEventOf(found);
  expect([name, header]).toEqual(['entityChangeEvent', { timestampMillis: 5 }]);
  expect(payload.value).toMatch(/^[ -~]+$/);
  expect(JSON.parse(payload.value)).toEqual({
    ...found,
    entityType: 'dataset',
    auditStamp: { time: 5, actor: ANA },
    version: 0,
  });
});
