import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { createToken, initAuthFolder } from '#server/auth';
import { ownerOf, schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, scratchFolder, startServer } from '../support/server.js';
import { columnUrn } from '../support/twin-asset.js';

const ROLES = `roles:
  limited:
    - { actions: [READ, WRITE], type: dataset, name: '*,own_*' }
    - { actions: [READ], type: dataset, name: '*,seen_*' }
    - { actions: [READ], type: tag, name: 'urn:li:tag:t*' }
`;

const [ANA, BO, ROOT] = ['ana', 'bo', 'admin'].map((name) => `urn:li:corpuser:${name}`);
const TAGS = Array.from({ length: 12 }, (_, at) => `urn:li:tag:t${at}`);
const [PII, GOLD] = TAGS;
const [TERM, SALES] = ['urn:li:glossaryTerm:revenue', 'urn:li:domain:sales'];
const TECHNICAL = 'urn:li:ownershipType:__system__technical_owner';

const folder = scratchFolder();
const tokens = {};
const servers = {};
const as = (who = 'admin') => ({ authorization: `Bearer ${tokens[who]}` });

async function write(...proposals) {
  expect((await servers.serve.post('/api/v1/proposals', proposals, as())).body.results).not.toContainEqual(
    expect.objectContaining({ status: 'rejected' }),
  );
}

const ingest = (runId, ...proposals) =>
  write(...proposals.map((each) => ({ ...each, systemMetadata: { runId, pipelineName: 'nightly' } })));

/** Makes a dataset with two columns. */
async function table(name, ...more) {
  const urn = datasetUrn(name);
  await write(schemaOf(urn, { id: 'bigint', email: 'text' }), ...more.map((proposalOf) => proposalOf(urn)));
  return urn;
}

const send = async (query, variables = {}, { on = 'serve', who = 'admin' } = {}) =>
  (await servers[on].post('/api/graphql', { query, variables }, as(who))).body;

async function ask(query, variables = {}, options = {}) {
  const { data, errors } = await send(query, variables, options);
  expect(errors).toBeUndefined();
  return data;
}

const INPUT_TYPES = {
  addTag: 'TagAssociationInput',
  removeTag: 'TagAssociationInput',
  addTerm: 'TermAssociationInput',
  updateDescription: 'DescriptionUpdateInput',
  createGlossaryTerm: 'CreateGlossaryEntityInput',
  createGlossaryNode: 'CreateGlossaryEntityInput',
};
const textOf = (name, selection = '') =>
  `mutation ($input: ${INPUT_TYPES[name] ?? `${name[0].toUpperCase()}${name.slice(1)}Input`}!) { ${name}(input: $input) ${selection} }`;
const mutate = async (name, input, options = {}) => (await ask(textOf(name, options.select), { input }, options))[name];
const column = (resourceUrn, subResource) => ({ resourceUrn, subResource, subResourceType: 'DATASET_FIELD' });
const read = async (urn, fields, options = {}) =>
  (await ask(`{ dataset(urn: "${urn}") { ${fields} } }`, {}, options)).dataset;
const head = async () => (await servers.serve.get('/sync/head', as('broker'))).body.sequence;

async function stored(urn, aspectName) {
  return (await servers.serve.get(`/api/v1/entities/${encodeURIComponent(urn)}`, as())).body.aspects?.[aspectName]
    ?.value;
}

beforeAll(async () => {
  const authFile = join(folder, 'auth.yml');
  initAuthFolder(folder);
  writeFileSync(authFile, readFileSync(authFile, 'utf8').replace('roles:\n', ROLES));
  for (const role of ['admin', 'reader', 'limited']) tokens[role] = createToken(authFile, role, [role]);
  tokens.broker = readFileSync(join(folder, 'broker.token'), 'utf8').trim();
  servers.serve = await startServer(['serve', '--auth', authFile]);
  const following = ['--coordinator', servers.serve.url, '--token-file', join(folder, 'broker.token')];
  servers.broker = await startServer(['broker', ...following, '--auth', authFile]);
  await write(
    ...[...TAGS, 'urn:li:tag:secret', ANA, BO, TERM].map((urn) => mcp(urn, 'status', { removed: false })),
    mcp(SALES, 'domainProperties', { name: 'Sales' }),
  );
  await eventually(async () => expect((await servers.broker.get('/ready')).status).toBe(200));
});

afterAll(async () => {
  for (const server of Object.values(servers).reverse()) await server.stop();
  rmSync(folder, { recursive: true });
});

describe('a mutation', () => {
  it('loses none that race it, through either server', async () => {
    const urn = await table('raced');
    const racing = (at) => ({ on: at % 2 ? 'serve' : 'broker' });
    await Promise.all([
      ...TAGS.map((tagUrn, at) => mutate('addTag', { tagUrn, resourceUrn: urn }, racing(at))),
      ...TAGS.map((tagUrn, at) => mutate('addTag', { tagUrn, ...column(urn, at < 6 ? 'id' : 'email') }, racing(at))),
      ...['id', 'email'].map((path, at) =>
        mutate('updateDescription', { description: path, ...column(urn, path) }, racing(at)),
      ),
      ...[ANA, BO, ANA, BO].map((ownerUrn, at) =>
        mutate('addOwner', { ownerUrn, resourceUrn: urn, type: 'DATA_STEWARD' }, racing(at)),
      ),
    ]);
    const tagsIn = (value) => new Set(value.tags.map(({ tag }) => tag));
    expect(tagsIn(await stored(urn, 'globalTags'))).toEqual(new Set(TAGS));
    const entries = (await stored(urn, 'editableSchemaMetadata')).editableSchemaFieldInfo;
    expect(Object.fromEntries(entries.map((each) => [each.description, tagsIn(each.globalTags)]))).toEqual({
      id: new Set(TAGS.slice(0, 6)),
      email: new Set(TAGS.slice(6)),
    });
    expect((await stored(urn, 'ownership')).owners.map(({ owner }) => owner).sort()).toEqual([ANA, BO]);
  });

  it('lets just one of several racing creations take an id', async () => {
    const replies = await Promise.all(
      ['serve', 'broker', 'serve', 'broker'].map((on, at) =>
        send(textOf('createTag'), { input: { id: 'once', name: `n${at}` } }, { on }),
      ),
    );
    const winner = replies.findIndex(({ errors }) => !errors);
    expect(replies.flatMap(({ errors = [] }) => errors.map(({ extensions }) => extensions.code))).toEqual(
      Array(3).fill('conflict'),
    );
    expect(await stored('urn:li:tag:once', 'tagProperties')).toEqual({ name: `n${winner}` });
  });

  describe.each(['serve', 'broker'])('on %s', (on) => {
    it('is an edit: it outlives ingestion, and its run can be undone', async () => {
      const urn = datasetUrn(`kept_${on}`);
      await ingest('monday', tagsOf(urn, 'a', 'b'));
      await mutate('addTag', { tagUrn: PII, resourceUrn: urn }, { on });
      const { aspects } = (await servers.serve.get(`/api/v1/entities/${encodeURIComponent(urn)}`, as())).body;
      await mutate('removeTag', { tagUrn: 'urn:li:tag:a', resourceUrn: urn }, { on });
      await ingest('tuesday', tagsOf(urn, 'a', 'b', 'c'));
      const names = async () =>
        (await read(urn, 'tags { tags { tag { name } } }')).tags.tags.map(({ tag }) => tag.name).sort();
      expect(await names()).toEqual(['b', 'c', 't0']);
      expect(aspects.globalTags.actor).toBe(ROOT);
      await servers.serve.post(`/api/v1/runs/${aspects.globalTags.systemMetadata.runId}/rollback`, undefined, as());
      expect(await names()).toEqual(['b', 'c']);
    });

    it('changes all of a batch or nothing, within the permissions of its caller', async () => {
      const [own, seen] = [await table(`own_${on}`), await table(`seen_${on}`)];
      const adding = (tagUrn, other, who) =>
        send(
          textOf('batchAddTags'),
          { input: { tagUrns: [tagUrn], resources: [{ resourceUrn: own }, { resourceUrn: other }] } },
          { on, who },
        );
      const before = await head();
      const refusals = [
        await adding(PII, datasetUrn('absent'), 'admin'),
        await adding(PII, 'urn:li:dataPlatform:postgres', 'admin'),
        await adding(PII, seen, 'limited'),
        await adding(PII, own, 'reader'),
        await adding('urn:li:tag:secret', own, 'limited'),
        await send(textOf('createTag'), { input: { name: 'mine' } }, { on, who: 'limited' }),
      ];
      expect(refusals.map(({ errors }) => errors[0].extensions.code)).toEqual([
        'notFound',
        'invalid',
        'forbidden',
        'forbidden',
        'notFound',
        'forbidden',
      ]);
      expect(await head()).toBe(before);
      expect(await adding(PII, own, 'limited')).toEqual({ data: { batchAddTags: true } });
    });

    it('is seen by its own answer, and by the next one in the request', async () => {
      const urn = await table(`chained_${on}`);
      const { made, used, seen } = await ask(
        `mutation {
          made: createTag(input: { id: "new (${on})", name: "New" })
          raiseIncident(input: { type: OPERATIONAL, resourceUrn: "${urn}" })
          used: addTag(input: { tagUrn: "urn:li:tag:new %28${on}%29", resourceUrn: "${urn}" })
          seen: updateDataset(urn: "${urn}", input: { editableProperties: { description: "Fresh" } }) {
            description tags { tags { tag { displayName } } } incidents { total }
          }
        }`,
        {},
        { on },
      );
      expect({ made, used, seen }).toEqual({
        made: `urn:li:tag:new %28${on}%29`,
        used: true,
        seen: { description: 'Fresh', tags: { tags: [{ tag: { displayName: 'New' } }] }, incidents: { total: 1 } },
      });
    });
  });

  it('logs nothing for what is there already, or is not there to remove', async () => {
    const urn = await table(
      'settled',
      (urn) => mcp(urn, 'globalTags', { tags: [{ tag: PII, context: 'scan' }] }),
      (urn) => ownerOf(urn, 'ana'),
    );
    const before = await head();
    await mutate('addTag', { tagUrn: PII, resourceUrn: urn });
    await mutate('addOwner', { ownerUrn: ANA, resourceUrn: urn, ownershipTypeUrn: TECHNICAL });
    await mutate('batchRemoveTerms', { termUrns: [TERM], resources: [{ resourceUrn: urn }, column(urn, 'id')] });
    await mutate('removeOwner', { ownerUrn: BO, resourceUrn: urn });
    await ask(`mutation { unsetDomain(entityUrn: "${urn}") }`);
    expect(await head()).toBe(before);
  });

  const URN = datasetUrn('refusing');
  it.each([
    ['addTag', { tagUrn: 'urn:li:tag:unheard', resourceUrn: URN }, /urn:li:tag:unheard does not exist/],
    ['addTag', { tagUrn: TERM, resourceUrn: URN }, /is glossaryTerm, not tag/],
    ['addTag', { tagUrn: PII, ...column(URN, 'emial') }, /no column "emial". Did you mean "email"/],
    ['addTag', { tagUrn: PII, resourceUrn: columnUrn(URN, 'phone') }, /no column "phone"/],
    ['addTag', { tagUrn: PII, resourceUrn: URN, subResource: 'id' }, /both or neither/],
    ['addTag', { tagUrn: PII, resourceUrn: 'orders' }, /not a URN/],
    ['addOwner', { ownerUrn: ANA, resourceUrn: URN }, /give its role/],
    ['addOwner', { ownerUrn: ANA, resourceUrn: URN, type: 'NONE', ownerEntityType: 'CORP_GROUP' }, /not corpGroup/],
    ['addOwner', { ownerUrn: PII, resourceUrn: URN, type: 'NONE' }, /urn:li:tag:t0/],
    ['batchAddOwners', { owners: [{ ownerUrn: ANA, type: 'NONE' }], resources: [column(URN, 'id')] }, /subResource/],
    ['createTag', { id: '', name: 'x' }, /key is empty/],
    ['createDomain', { name: 'x', parentDomain: 'urn:li:domain:none' }, /urn:li:domain:none does not exist/],
    ['raiseIncident', { type: 'CUSTOM', resourceUrn: URN }, /customType/],
    ['updateLineage', { edgesToAdd: [{ upstreamUrn: PII, downstreamUrn: URN }] }, /from a tag to a dataset/],
    ['updateLineage', { edgesToAdd: [{ upstreamUrn: URN, downstreamUrn: URN }] }, /itself/],
    ['reportOperation', { urn: URN, operationType: 'DROP', sourceType: 'DATA_PROCESS', colour: 1 }, /"colour"/],
  ])('%s refuses %j', async (name, input, message) => {
    await table('refusing');
    const before = await head();
    expect((await send(textOf(name), { input })).errors[0].message).toMatch(message);
    expect(await head()).toBe(before);
  });
});

describe('columns', () => {
  const V2 = '[version=2.0].[type=string].email';

  it.each(['New', ''])('lose an edit that was made under another spelling to %j', async (description) => {
    const editableSchemaFieldInfo = [{ fieldPath: V2, description: 'Old' }];
    const urn = await table(`respelled${description}`, (urn) =>
      mcp(urn, 'editableSchemaMetadata', { editableSchemaFieldInfo }),
    );
    await mutate('updateDescription', { description, ...column(urn, 'email') });
    const entries = (await stored(urn, 'editableSchemaMetadata')).editableSchemaFieldInfo;
    expect(entries.map((each) => each.description).join('')).toBe(description);
  });

  it("are found by any spelling or on a sibling, and lose a source's tag for good", async () => {
    const [urn, model] = [datasetUrn('spelled'), datasetUrn('spelled', 'dbt')];
    const schema = schemaOf(urn, { [V2]: 'text' });
    schema.aspect.json.fields[0].globalTags = { tags: [{ tag: GOLD }] };
    await ingest('monday', schema, mcp(model, 'siblings', { siblings: [urn], primary: true }));
    await mutate('addTerm', { termUrn: TERM, ...column(model, 'EMAIL') });
    await mutate('updateDescription', { description: 'Where we write', resourceUrn: columnUrn(urn, 'email') });
    await mutate('removeTag', { tagUrn: GOLD, ...column(urn, 'email') });
    await mutate('batchUpdateDeprecation', {
      deprecated: true,
      note: 'Use contact',
      resources: [column(urn, 'email')],
    });
    await ingest('tuesday', schema);
    expect(
      await read(
        urn,
        `siblings { isPrimary siblings { urn } }
        schemaMetadata { fields { type tags { tags { tag { urn } } } schemaFieldEntity { deprecation { note actor } } } }
        editableSchemaMetadata { editableSchemaFieldInfo { fieldPath description glossaryTerms { terms { associatedUrn term { properties { name } } } } } }`,
      ),
    ).toEqual({
      siblings: { isPrimary: false, siblings: [{ urn: model }] },
      schemaMetadata: {
        fields: [
          {
            type: 'STRING',
            tags: { tags: [] },
            schemaFieldEntity: { deprecation: { note: 'Use contact', actor: ROOT } },
          },
        ],
      },
      editableSchemaMetadata: {
        editableSchemaFieldInfo: [
          {
            fieldPath: V2,
            description: 'Where we write',
            glossaryTerms: { terms: [{ associatedUrn: urn, term: { properties: { name: 'revenue' } } }] },
          },
        ],
      },
    });
  });
});

describe('what people say of an asset', () => {
  it('keeps each role of an owner apart', async () => {
    const role = 'urn:li:ownershipType:on-call';
    const stamp = { time: 0, actor: ANA };
    const urn = await table(
      'owned',
      (urn) => ownerOf(urn, 'ana'),
      () => mcp(role, 'ownershipTypeInfo', { name: 'On call', created: stamp, lastModified: stamp }),
    );
    const resources = [{ resourceUrn: urn }];
    const roles = async () =>
      (await read(urn, 'ownership { owners { owner { urn } ownershipType { urn } } }')).ownership.owners.map(
        ({ owner, ownershipType }) => `${owner.urn} ${ownershipType.urn.split(':')[3]}`,
      );
    await mutate('batchAddOwners', {
      owners: [{ ownerUrn: ANA }, { ownerUrn: BO, type: 'DATAOWNER' }],
      ownershipTypeUrn: role,
      resources,
    });
    expect(await roles()).toEqual([`${ANA} __system__technical_owner`, `${ANA} on-call`, `${BO} __system__dataowner`]);
    await mutate('batchRemoveOwners', { ownerUrns: [ANA, BO], ownershipTypeUrn: TECHNICAL, resources });
    await mutate('removeOwner', { ownerUrn: BO, resourceUrn: urn });
    expect(await roles()).toEqual([`${ANA} on-call`]);
    expect(await ask('{ listOwnershipTypes(input: { query: "on call" }) { ownershipTypes { urn } } }')).toEqual({
      listOwnershipTypes: { ownershipTypes: [{ urn: role }] },
    });
  });

  it('sets several parts at once, and leaves the edits of other columns', async () => {
    const urn = await table('updated', (urn) => tagsOf(urn, 'old'));
    await mutate('updateDescription', { description: 'The key', ...column(urn, 'id') });
    await mutate('addLink', { resourceUrn: urn, linkUrl: 'https://example.com/old', label: 'Old' });
    const input = {
      tags: { tags: [{ tag: { urn: PII, name: 't0' } }] },
      ownership: { owners: [{ owner: BO, type: 'BUSINESS_OWNER' }] },
      deprecation: { deprecated: true, note: 'Going' },
      editableProperties: { description: 'Orders', name: 'All orders' },
      institutionalMemory: { elements: [{ url: 'https://example.com/a', description: 'Guide', author: ANA }] },
      editableSchemaMetadata: {
        editableSchemaFieldInfo: [{ fieldPath: 'email', globalTags: { tags: [{ tag: { urn: GOLD } }] } }],
      },
    };
    const { updateDataset } = await ask(
      `mutation ($input: DatasetUpdateInput!) { updateDataset(urn: "${urn}", input: $input) {
        tags { tags { tag { urn } } } ownership { owners { type } } deprecation { note } editableProperties { name description }
        institutionalMemory { elements { label author { urn } } }
        editableSchemaMetadata { editableSchemaFieldInfo { description tags { tags { tag { urn } } } } }
      } }`,
      { input },
    );
    expect(updateDataset).toEqual({
      tags: { tags: [{ tag: { urn: PII } }] },
      ownership: { owners: [{ type: 'BUSINESS_OWNER' }] },
      deprecation: { note: 'Going' },
      editableProperties: input.editableProperties,
      institutionalMemory: { elements: [{ label: 'Guide', author: { urn: ANA } }] },
      editableSchemaMetadata: {
        editableSchemaFieldInfo: [
          { description: 'The key', tags: null },
          { description: null, tags: { tags: [{ tag: { urn: GOLD } }] } },
        ],
      },
    });
    await mutate('removeLink', { resourceUrn: urn, linkUrl: 'https://example.com/a' });
    await mutate('batchUpdateSoftDeleted', { urns: [urn], deleted: true });
    expect(await read(urn, 'status { removed } institutionalMemory { elements { url } }')).toEqual({
      status: { removed: true },
      institutionalMemory: { elements: [] },
    });
  });

  it.each([
    ['Dashboard', 'urn:li:dashboard:(looker,parts)'],
    ['Chart', 'urn:li:chart:(looker,parts)'],
    ['DataJob', 'urn:li:dataJob:(urn:li:dataFlow:(airflow,parts,prod),j)'],
    ['DataFlow', 'urn:li:dataFlow:(airflow,parts,prod)'],
  ])('sets the parts of a %s, each item once, or none of them', async (type, urn) => {
    await write(tagsOf(urn, 'old'), ownerOf(urn, 'ana'));
    const text = `mutation ($urn: String!, $input: ${type}UpdateInput!) { updated: update${type}(urn: $urn, input: $input) {
      tags { tags { tag { urn } } } ownership { owners { owner { urn } type } } editableProperties { description }
    } }`;
    const input = {
      globalTags: { tags: Array(2).fill({ tag: { urn: PII, name: 't0', description: 'Personal' } }) },
      ownership: { owners: Array(2).fill({ owner: BO, type: 'BUSINESS_OWNER' }) },
      editableProperties: { description: 'Weekly' },
    };
    const before = await head();
    const refusals = [
      await send(text, { urn, input: { ...input, ownership: { owners: [{ owner: `${BO}x`, type: 'NONE' }] } } }),
      await send(text, { urn: SALES, input }),
    ];
    expect(refusals.map(({ errors }) => errors[0].extensions.code)).toEqual(['notFound', 'invalid']);
    expect(await head()).toBe(before);
    expect((await ask(text, { urn, input })).updated).toEqual({
      tags: { tags: [{ tag: { urn: PII } }] },
      ownership: { owners: [{ owner: { urn: BO }, type: 'BUSINESS_OWNER' }] },
      editableProperties: { description: 'Weekly' },
    });
    expect(await stored(urn, `editable${type}Properties`)).toMatchObject({ description: 'Weekly' });
  });

  it.each(['urn:li:dashboard:(looker,1)', 'urn:li:tag:bare', 'urn:li:glossaryTerm:bare', 'urn:li:corpGroup:bare'])(
    'describes %s, and takes the text away again',
    async (resourceUrn) => {
      await write(mcp(resourceUrn, 'status', { removed: false }));
      const fragments = ['Dashboard', 'Tag', 'GlossaryTerm', 'CorpGroup'].map(
        (type) => `... on ${type} { description }`,
      );
      for (const description of ['Said by hand', '']) {
        await mutate('updateDescription', { resourceUrn, description });
        expect(await ask(`{ entity(urn: "${resourceUrn}") { ${fragments.join(' ')} } }`)).toEqual({
          entity: { description: description || null },
        });
      }
    },
  );

  it('builds domains and a glossary, whose parents and members can be read', async () => {
    const urn = await table('placed');
    const child = await mutate('createDomain', { name: 'Retail', parentDomain: SALES });
    const top = await mutate('createGlossaryNode', { name: 'Finance' });
    const term = await mutate('createGlossaryTerm', {
      name: 'Margin',
      parentNode: await mutate('createGlossaryNode', { name: 'Ratios', parentNode: top }),
    });
    const application = await mutate('createApplication', { properties: { name: 'Shop' } }, { select: '{ urn }' });
    await mutate('batchSetApplication', { applicationUrn: application.urn, resourceUrns: [urn] });
    for (const domain of [SALES, child])
      await ask(`mutation { setDomain(entityUrn: "${urn}", domainUrn: "${domain}") }`);
    expect(
      await ask(`{
        dataset(urn: "${urn}") {
          application { application { properties { name } } }
          domain { associatedUrn domain { parentDomains { domains { urn } } entities { searchResults { entity { urn } } } } }
        }
        glossaryTerm(urn: "${term}") { parentNodes { nodes { properties { name } } } ownership { owners { owner { urn } } } }
        roots: listDomains(input: {}) { domains { urn } }
        children: listDomains(input: { parentDomain: "${SALES}" }) { domains { urn } }
      }`),
    ).toEqual({
      dataset: {
        application: { application: { properties: { name: 'Shop' } } },
        domain: {
          associatedUrn: urn,
          domain: { parentDomains: { domains: [{ urn: SALES }] }, entities: { searchResults: [{ entity: { urn } }] } },
        },
      },
      glossaryTerm: {
        parentNodes: { nodes: [{ properties: { name: 'Ratios' } }, { properties: { name: 'Finance' } }] },
        ownership: { owners: [{ owner: { urn: ROOT } }] },
      },
      roots: { domains: [{ urn: SALES }] },
      children: { domains: [{ urn: child }] },
    });
    await ask(`mutation { unsetDomain(entityUrn: "${urn}") }`);
    expect(await read(urn, 'domain { domain { urn } }')).toEqual({ domain: null });
  });

  it('shows a limited caller nothing of a hidden domain, and no error for it', async () => {
    const urn = await table('own_placed', (urn) => mcp(urn, 'domains', { domains: [SALES] }));
    const fields =
      'domain { domain { description health { status } relationships(input: { direction: INCOMING }) { total } } }';
    expect(await read(urn, fields, { who: 'limited' })).toEqual({
      domain: { domain: { description: null, health: null, relationships: null } },
    });
  });
});

it('defines a structured property, assigns it, counts it, and deletes it with its values', async () => {
  const urn = await table('retained');
  const select =
    '{ urn definition { cardinality entityTypes { info { type } } allowedValues { value { ... on NumberValue { numberValue } } } } }';
  const definition = {
    qualifiedName: 'days',
    valueType: 'urn:li:dataType:datahub.number',
    entityTypes: ['urn:li:entityType:datahub.dataset'],
  };
  const { urn: property } = await mutate(
    'createStructuredProperty',
    { ...definition, allowedValues: [{ numberValue: 30 }] },
    { select },
  );
  const assigning = (assetUrn, ...numbers) => ({
    assetUrn,
    structuredPropertyInputParams: [
      { structuredPropertyUrn: property, values: numbers.map((numberValue) => ({ numberValue })) },
    ],
  });
  const values = '{ properties { associatedUrn values { ... on NumberValue { numberValue } } } }';
  const refused = await send(textOf('upsertStructuredProperties', values), { input: assigning(urn, 7.5) });
  expect(refused.errors[0].message).toMatch(/not one of the allowed values/);

  const growth = {
    newAllowedValues: [{ numberValue: 30 }, { numberValue: 7.5 }],
    newEntityTypes: ['urn:li:entityType:datahub.schemaField'],
  };
  expect(
    (await mutate('updateStructuredProperty', { urn: property, setCardinalityAsMultiple: true, ...growth }, { select }))
      .definition,
  ).toEqual({
    cardinality: 'MULTIPLE',
    entityTypes: [{ info: { type: 'DATASET' } }, { info: { type: 'SCHEMA_FIELD' } }],
    allowedValues: [{ value: { numberValue: 30 } }, { value: { numberValue: 7.5 } }],
  });
  for (const asset of [urn, columnUrn(urn, 'id')]) {
    expect(
      await mutate('upsertStructuredProperties', assigning(asset, 7.5, 30), { select: values, on: 'broker' }),
    ).toEqual({
      properties: [{ associatedUrn: asset, values: [{ numberValue: 7.5 }, { numberValue: 30 }] }],
    });
  }
  const { aggregateAcrossEntities } = await ask(
    '{ aggregateAcrossEntities(input: { query: "*", types: [DATASET], facets: ["structuredProperties.days"] }) { facets { aggregations { value count } } } }',
  );
  expect(aggregateAcrossEntities.facets[0].aggregations).toContainEqual({ value: '7.5', count: 1 });

  await mutate('deleteStructuredProperty', { urn: property });
  expect(await stored(property, 'propertyDefinition')).toBeUndefined();
  for (const asset of [urn, columnUrn(urn, 'id')])
    expect(await stored(asset, 'structuredProperties')).toEqual({ properties: [] });
});

it('follows assertions, a contract and an incident into the health of a dataset', async () => {
  const urn = await table('checked');
  const [late, empty] = ['urn:li:assertion:late', 'urn:li:assertion:empty'];
  const report = (assertion, type, time) =>
    `reportAssertionResult(urn: "${assertion}", result: { type: ${type}, timestampMillis: ${time} })`;
  const upsert = (assertion) =>
    `upsertCustomAssertion(urn: "${assertion}", input: { entityUrn: "${urn}", type: "Ours", description: "d", fieldPath: "id", platform: { name: "soda" } }) { urn }`;
  await ask(`mutation {
    a: ${upsert(late)} b: ${upsert(empty)} c: ${report(late, 'SUCCESS', 1)} d: ${report(late, 'FAILURE', 2)} e: ${report(empty, 'SUCCESS', 1)}
    f: ${report(late, 'INIT', 3)} g: ${report(empty, 'INIT', 3)}
    upsertDataContract(input: { entityUrn: "${urn}", freshness: { assertionUrn: "${late}" }, dataQuality: { assertionUrn: "${empty}" } }) { urn }
  }`);
  const incident = await mutate('raiseIncident', {
    resourceUrn: urn,
    type: 'FRESHNESS',
    title: 'Late',
    priority: 'CRITICAL',
    assigneeUrns: [ANA],
  });
  const state =
    'health { type status causes } contract { status { state } result { type } } incidents(state: ACTIVE, priority: CRITICAL) { incidents { title priority assignees { urn } } }';
  expect(
    await read(
      urn,
      `${state} assertions(start: 1) { total assertions { platform { name } info { customAssertion { field { urn path } } } runEvents { failed succeeded } } }`,
    ),
  ).toEqual({
    health: [
      { type: 'INCIDENTS', status: 'FAIL', causes: [incident] },
      { type: 'ASSERTIONS', status: 'FAIL', causes: [late] },
    ],
    contract: { status: { state: 'ACTIVE' }, result: { type: 'FAILING' } },
    incidents: { incidents: [{ title: 'Late', priority: 'CRITICAL', assignees: [{ urn: ANA }] }] },
    assertions: {
      total: 2,
      assertions: [
        {
          platform: { name: 'soda' },
          info: { customAssertion: { field: { urn, path: 'id' } } },
          runEvents: { failed: 1, succeeded: 1 },
        },
      ],
    },
  });

  const verdicts = async () => {
    const { health, contract } = await read(urn, state);
    return [health[1].status, contract.result.type];
  };
  await write(mcp(late, 'status', { removed: true }));
  expect(await verdicts()).toEqual(['PASS', 'PASSING']);
  await ask(`mutation { ${upsert(late)} }`);
  expect(await verdicts()).toEqual(['FAIL', 'FAILING']);

  await ask(
    `mutation { deleteAssertion(urn: "${late}") updateIncidentStatus(urn: "${incident}", input: { state: RESOLVED }) }`,
    {},
    { on: 'broker' },
  );
  expect(await read(urn, state)).toEqual({
    health: [
      { type: 'INCIDENTS', status: 'PASS', causes: [] },
      { type: 'ASSERTIONS', status: 'PASS', causes: [] },
    ],
    contract: { status: { state: 'ACTIVE' }, result: { type: 'PASSING' } },
    incidents: { incidents: [] },
  });
});

it('does not pass a contract that promises nothing, or move it to another dataset', async () => {
  const [urn, other] = [await table('promised'), await table('envious')];
  const upsert = (entityUrn) =>
    send(`mutation { upsertDataContract(input: { entityUrn: "${entityUrn}", id: "daily" }) { urn } }`);
  await upsert(urn);
  expect((await upsert(other)).errors[0].message).toMatch(/daily is the contract of another dataset/);
  expect(await read(urn, 'contract { result { type } }')).toEqual({ contract: { result: { type: 'INIT' } } });
});

it('keeps operations that are reported at once, and filters them', async () => {
  const urn = await table('operated');
  const input = { urn, operationType: 'INSERT', sourceType: 'DATA_PROCESS', timestampMillis: 5 };
  await Promise.all(['a', 'b', 'b', undefined].map((partition) => mutate('reportOperation', { ...input, partition })));
  const filtered = (field) =>
    `operations(filter: { and: { field: "${field}", values: ["b"] } }) { partition lastUpdatedTimestamp actor }`;
  expect((await read(urn, filtered('partition'))).operations).toEqual(
    Array(2).fill({ partition: 'b', lastUpdatedTimestamp: 5, actor: ROOT }),
  );
  expect((await send(`{ dataset(urn: "${urn}") { ${filtered('partitoin')} } }`)).errors[0].message).toMatch(
    /no field "partitoin"/,
  );
});

describe('lineage', () => {
  async function across(urn, direction, more = '') {
    const { found } = await ask(
      `{ found: searchAcrossLineage(input: { urn: "${urn}", direction: ${direction} ${more} }) { searchResults { degree entity { urn } } } }`,
    );
    return found.searchResults.map(({ entity, degree }) => [entity.urn, degree]);
  }

  it('is drawn and erased between each kind of end, with the links of its columns', async () => {
    const source = await table('source');
    const [copy, made] = [await table('copy', (urn) => upstreamOf(urn, source, 'id')), await table('made')];
    const [job, chart, dashboard] = [
      'urn:li:dataJob:(urn:li:dataFlow:(airflow,f,prod),j)',
      'urn:li:chart:(looker,c)',
      'urn:li:dashboard:(looker,d)',
    ];
    await write(...[job, chart, dashboard].map((urn) => mcp(urn, 'status', { removed: false })));
    const chain = [source, copy, job, made, chart, dashboard];
    const edges = chain.slice(1).map((downstreamUrn, at) => ({ upstreamUrn: chain[at], downstreamUrn }));
    await mutate('updateLineage', { edgesToAdd: edges, edgesToRemove: [] });
    expect(await across(source, 'DOWNSTREAM')).toEqual(chain.slice(1).map((urn, at) => [urn, at + 1]));
    expect(await across(source, 'DOWNSTREAM', 'start: 1, count: 1')).toEqual([[job, 2]]);
    await mutate('updateLineage', { edgesToAdd: [], edgesToRemove: edges });
    for (const urn of chain) expect(await across(urn, 'DOWNSTREAM')).toEqual([]);
  });

  it('joins a dbt model and its table as siblings, with the lineage of both', async () => {
    const [model, raw] = [datasetUrn('shop.visits', 'dbt'), await table('shop.raw_visits')];
    const urn = await table('shop.visits', (urn) =>
      mcp(urn, 'upstreamLineage', { upstreams: [{ dataset: model, type: 'COPY' }] }),
    );
    await write(upstreamOf(model, raw));
    const upstream = (separately) =>
      `lineage(input: { direction: UPSTREAM, separateSiblings: ${separately} }) { relationships { entity { urn } } }`;
    expect(
      await read(urn, `siblings { isPrimary siblings { urn } } joined: ${upstream(false)} apart: ${upstream(true)}`),
    ).toEqual({
      siblings: { isPrimary: true, siblings: [{ urn: model }] },
      joined: { relationships: [{ entity: { urn: raw } }] },
      apart: { relationships: [{ entity: { urn: model } }] },
    });
  });

  it('can be held to the edges of a time, and counts the ghosts that it leaves out', async () => {
    const [old, ghost, far] = [await table('old'), datasetUrn('ghost'), await table('far')];
    const edge = (dataset, time) => ({ dataset, type: 'COPY', auditStamp: { time, actor: ANA } });
    await write(mcp(old, 'upstreamLineage', { upstreams: [edge(far, 0)] }));
    const urn = await table('timed', (urn) =>
      mcp(urn, 'upstreamLineage', { upstreams: [edge(old, 100), edge(ghost, 900)] }),
    );
    expect(await across(urn, 'UPSTREAM', 'lineageFlags: { startTimeMillis: 500 }')).toEqual([[ghost, 1]]);
    expect(await across(urn, 'UPSTREAM', 'lineageFlags: { endTimeMillis: 500 }')).toEqual([
      [old, 1],
      [far, 2],
    ]);
    expect(
      await read(
        urn,
        'lineage(input: { direction: UPSTREAM }) { total filtered relationships { type entity { urn } } }',
      ),
    ).toEqual({
      lineage: { total: 1, filtered: 1, relationships: [{ type: 'DownstreamOf', entity: { urn: old } }] },
    });
  });
});

it('finds documents that are published or its own, and hidden ones only by their assets', async () => {
  const urn = await table('documented');
  const create = (id, rest) =>
    mutate('createDocument', { id, title: id, contents: { text: 'Refunds take a week' }, ...rest });
  const guide = await create('guide', { state: 'PUBLISHED', subType: 'FAQ' });
  const draft = await create('draft', { parentDocument: guide });
  const note = await create('note', {
    state: 'PUBLISHED',
    settings: { showInGlobalContext: false },
    relatedAssets: [urn],
  });
  const found = async (who, more = '') =>
    (
      await ask(`{ searchDocuments(input: { query: "refunds" ${more} }) { documents { urn } } }`, {}, { who })
    ).searchDocuments.documents
      .map(({ urn }) => urn)
      .sort();
  expect([
    await found('admin'),
    await found('reader'),
    await found('admin', 'rootOnly: true'),
    await found('admin', 'types: "FAQ"'),
  ]).toEqual([[draft, guide], [guide], [guide], [guide]]);
  expect((await read(urn, 'relatedDocuments(input: {}) { documents { urn } }')).relatedDocuments.documents).toEqual([
    { urn: note },
  ]);

  expect((await send(textOf('moveDocument'), { input: { urn: guide, parentDocument: draft } })).errors).toHaveLength(1);
  await mutate('moveDocument', { urn: draft });
  await mutate('updateDocumentStatus', { urn: draft, state: 'PUBLISHED' });
  await mutate('updateDocumentSettings', { urn: note, showInGlobalContext: true });
  await ask(`mutation { deleteDocument(urn: "${guide}") }`);
  expect(await found('reader', 'rootOnly: true')).toEqual([draft, note]);
});

it("has DataHub's other searches, and knows who asks", async () => {
  const [urn, query] = [await table('quince', (urn) => tagsOf(urn, 'fruit')), 'urn:li:query:q'];
  const [stamp, job] = [{ time: 1, actor: ANA }, 'urn:li:dataJob:(urn:li:dataFlow:(airflow,f,prod),picking)'];
  const run = (time) => [
    mcp(`urn:li:dataProcessInstance:${time}`, 'dataProcessInstanceProperties', {
      name: `run ${time}`,
      created: { ...stamp, time },
    }),
    mcp(`urn:li:dataProcessInstance:${time}`, 'dataProcessInstanceRelationships', {
      parentTemplate: job,
      upstreamInstances: [],
    }),
  ];
  await write(
    mcp(query, 'queryProperties', {
      statement: { value: 'SELECT 1' },
      source: 'MANUAL',
      created: stamp,
      lastModified: stamp,
    }),
    mcp(query, 'querySubjects', { subjects: [{ entity: urn }, { entity: columnUrn(urn, 'id') }] }),
    ...[1, 2].flatMap(run),
    mcp('urn:li:dataProcessInstance:2', 'dataProcessInstanceRunEvent', {
      timestampMillis: 2,
      status: 'COMPLETE',
      result: { type: 'FAILURE', nativeResultType: 'airflow' },
    }),
    mcp('urn:li:dataProduct:fruit', 'dataProductProperties', { assets: [{ destinationUrn: urn }] }),
    mcp(urn, 'datasetProfile', { timestampMillis: 1, rowCount: 9 }),
  );
  const filters = (tag) => `filters: { field: "tags", values: ["urn:li:tag:${tag}"] }`;
  expect(
    await ask(
      `{
        me { corpUser { username } }
        tagged: search(input: { type: DATASET, query: "quince", ${filters('fruit')} }) { total }
        untagged: search(input: { type: DATASET, query: "quince", ${filters('nut')} }) { total }
        dataProduct(urn: "urn:li:dataProduct:fruit") { entities { searchResults { entity { ... on Dataset { datasetProfiles { rowCount } } } } } }
        autoComplete(input: { type: DATASET, query: "quin" }) { suggestions }
        listQueries(input: { datasetUrn: "${urn}" }) { queries { subjects { dataset { urn } schemaField { fieldPath } } } }
        generated: listQueries(input: { datasetUrn: "${urn}", source: SYSTEM }) { total }
        dataJob(urn: "${job}") { runs { runs { name state { result { resultType } } } } }
      }`,
      {},
      { who: 'reader' },
    ),
  ).toEqual({
    me: { corpUser: { username: 'reader' } },
    tagged: { total: 1 },
    untagged: { total: 0 },
    dataProduct: { entities: { searchResults: [{ entity: { datasetProfiles: [{ rowCount: 9 }] } }] } },
    autoComplete: { suggestions: ['quince'] },
    listQueries: {
      queries: [
        {
          subjects: [
            { dataset: { urn }, schemaField: null },
            { dataset: { urn }, schemaField: { fieldPath: 'id' } },
          ],
        },
      ],
    },
    generated: { total: 0 },
    dataJob: {
      runs: {
        runs: [
          { name: 'run 2', state: [{ result: { resultType: 'FAILURE' } }] },
          { name: 'run 1', state: [] },
        ],
      },
    },
  });
});
