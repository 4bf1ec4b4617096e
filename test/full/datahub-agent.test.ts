import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { startDatahubAgent } from '../support/datahub-agent.js';
import { startClient } from '../support/datahub-session.js';
import { ownerOf, schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, mcp, ROOT, startServer } from '../support/server.js';
import { checkOf, columnUrn } from '../support/twin-asset.js';

const [RAW, ORDERS, REPORT] = ['raw_orders', 'orders', 'order_report'].map((name) => datasetUrn(`shop.${name}`));
const [PII, TERM, SALES] = ['urn:li:tag:pii', 'urn:li:glossaryTerm:revenue', 'urn:li:domain:sales'];
const [ANA, TEAM, TIER] = ['urn:li:corpuser:ana', 'urn:li:corpGroup:finance', 'urn:li:structuredProperty:tier'];
const [QUERY, GUIDE, CHECK] = ['urn:li:query:daily', 'urn:li:document:guide', 'urn:li:assertion:email'];
const [ME, ON_CALL] = ['urn:li:corpuser:anonymous', 'urn:li:ownershipType:on-call'];
const STAMP = { time: 1, actor: ANA };
const STAMPS = { created: STAMP, lastModified: STAMP };

let server: Awaited<ReturnType<typeof startServer>>;
let agent: Awaited<ReturnType<typeof startDatahubAgent>>;

const entity = (urn: string) => agent.call('get_entities', { urns: urn });
const fields = async (urn: string) => (await agent.call('list_schema_fields', { urn })).fields;
const urnsIn = ({ searchResults = [] }) => searchResults.map(({ entity }) => entity.urn);

beforeAll(async () => {
  server = await startServer();
  const schemas = [RAW, ORDERS, REPORT].map((urn) => schemaOf(urn, { email: 'text', total: 'numeric' }));
  schemas[1].aspect.json.fields[0].globalTags = { tags: [{ tag: 'urn:li:tag:undefined-by-source' }] };
  await server.write(
    ...schemas,
    upstreamOf(ORDERS, RAW, 'total'),
    upstreamOf(REPORT, ORDERS, 'total'),
    mcp(ORDERS, 'datasetProperties', { name: 'orders', description: 'One row for each purchase' }),
    tagsOf(ORDERS, 'pii'),
    ownerOf(ORDERS, 'ana'),
    mcp(ORDERS, 'domains', { domains: [SALES] }),
    ...checkOf(CHECK, ORDERS, { type: 'FAILURE' }),
    mcp(PII, 'tagProperties', { name: 'Personal' }),
    mcp(TERM, 'glossaryTermInfo', { name: 'Revenue', definition: 'Money in', termSource: 'INTERNAL' }),
    mcp(SALES, 'domainProperties', { name: 'Sales' }),
    mcp(ANA, 'corpUserInfo', { active: true, displayName: 'Ana' }),
    mcp(TEAM, 'corpGroupInfo', { displayName: 'Finance', admins: [], members: [], groups: [] }),
    mcp(ME, 'groupMembership', { groups: [TEAM] }),
    mcp(ON_CALL, 'ownershipTypeInfo', { name: 'On call', ...STAMPS }),
    mcp(TIER, 'propertyDefinition', {
      qualifiedName: 'tier',
      valueType: 'urn:li:dataType:datahub.number',
      entityTypes: ['urn:li:entityType:datahub.dataset'],
    }),
    mcp(QUERY, 'queryProperties', { statement: { value: 'SELECT total FROM orders' }, source: 'SYSTEM', ...STAMPS }),
    mcp(QUERY, 'querySubjects', { subjects: [{ entity: ORDERS }, { entity: columnUrn(ORDERS, 'total') }] }),
    mcp(GUIDE, 'documentInfo', {
      title: 'Refunds',
      contents: { text: 'A refund takes 14 days.' },
      status: { state: 'PUBLISHED' },
      relatedAssets: [{ asset: ORDERS }],
      ...STAMPS,
    }),
  );
  agent = await startDatahubAgent(server.url);
});

afterAll(async () => {
  await agent?.stop();
  await server.stop();
});

describe('mcp-server-datahub', () => {
  it('searches, by words and by filters', async () => {
    expect(urnsIn(await agent.call('search', { query: 'purchase' }))).toEqual([ORDERS]);
    expect(
      urnsIn(await agent.call('search', { query: '/q raw+orders', filter: 'platform = postgres AND env = PROD' })),
    ).toEqual([RAW]);
    const failing = await agent.call('search', {
      filter: 'hasFailingAssertions = true AND owner IS NOT NULL',
      sort_by: 'lastOperationTime',
    });
    expect(urnsIn(failing)).toEqual([ORDERS]);
    await expect(agent.call('search', { filter: 'colour = red' })).rejects.toThrow(/colour/);
  });

  it('describes entities, their columns and their queries', async () => {
    expect(await entity(ORDERS)).toMatchObject({
      platform: { name: 'postgres' },
      properties: { description: 'One row for each purchase' },
      tags: { tags: [{ tag: { properties: { name: 'Personal' } } }] },
      ownership: {
        owners: [
          { owner: { properties: { displayName: 'Ana' } }, ownershipType: { info: { name: 'Technical Owner' } } },
        ],
      },
      domain: { domain: { properties: { name: 'Sales' }, entities: { total: 1 }, dataProducts: { total: 0 } } },
      health: [
        { type: 'INCIDENTS', status: 'PASS' },
        { type: 'ASSERTIONS', status: 'FAIL', causes: [CHECK] },
      ],
      relatedDocuments: { total: 1, documents: [{ info: { title: 'Refunds' } }] },
    });
    expect(await agent.call('get_entities', { urns: [TIER, QUERY, CHECK, datasetUrn('absent')] })).toMatchObject([
      { definition: { qualifiedName: 'tier', valueType: { info: { displayName: 'Number' } } } },
      { properties: { statement: { value: 'SELECT total FROM orders' } } },
      { info: { datasetAssertion: { datasetUrn: ORDERS, fields: [{ path: 'email' }] } }, runEvents: { failed: 1 } },
      { error: expect.stringContaining('not found') },
    ]);
    expect(await fields(ORDERS)).toMatchObject([
      { fieldPath: 'email', nativeDataType: 'text', tags: ['undefined-by-source'] },
      { fieldPath: 'total', nativeDataType: 'numeric' },
    ]);
    const queriesOf = (column) => agent.call('get_dataset_queries', { urn: ORDERS, column });
    expect(await queriesOf('total')).toMatchObject({ total: 1, queries: [{ urn: QUERY, subjects: [ORDERS] }] });
    expect(await queriesOf('email')).toMatchObject({ total: 0 });
  });

  it('walks lineage, of tables and of columns', async () => {
    expect(urnsIn((await agent.call('get_lineage', { urn: REPORT })).upstreams)).toEqual([ORDERS]);
    const { downstreams } = await agent.call('get_lineage', {
      urn: RAW,
      column: 'total',
      upstream: false,
      max_hops: 3,
    });
    expect(downstreams.searchResults).toMatchObject([
      { entity: { urn: ORDERS }, degree: 1, lineageColumns: ['total'] },
      { entity: { urn: REPORT }, degree: 2, lineageColumns: ['total'] },
    ]);
    const between = async (columns) =>
      (
        await agent.call('get_lineage_paths_between', { source_urn: RAW, target_urn: REPORT, ...columns })
      ).paths[0].path.map(({ urn }) => urn);
    expect(await between({})).toEqual([RAW, ORDERS, REPORT]);
    expect(await between({ source_column: 'total', target_column: 'total' })).toEqual(
      [RAW, ORDERS, REPORT].map((urn) => columnUrn(urn, 'total')),
    );
    await expect(agent.call('get_lineage', { urn: RAW, column: 'totla' })).rejects.toThrow(/totla/);
  });

  it('knows its user', async () => {
    expect((await agent.call('get_me')).data.corpUser).toMatchObject({
      urn: ME,
      groups: { relationships: [{ entity: { properties: { displayName: 'Finance' } } }] },
    });
  });

  it('saves, searches and greps documents', async () => {
    const draft = {
      document_type: 'Note',
      title: 'Late loads',
      content: 'Loads are late on Mondays.',
      related_assets: [RAW],
    };
    const { urn } = await agent.call('save_document', draft);
    await agent.call('save_document', { ...draft, urn, content: 'Loads are late on Tuesdays.' });
    expect((await agent.call('search_documents', { query: 'tuesdays' })).searchResults).toMatchObject([
      { entity: { urn, subType: 'Note', info: { title: 'Late loads' } } },
    ]);
    expect((await agent.call('grep_documents', { urns: [GUIDE, urn], pattern: '\\d+ days' })).results).toMatchObject([
      { urn: GUIDE, matches: [{ excerpt: 'A refund takes 14 days.' }] },
    ]);
  });

  it('adds and removes tags, terms, owners, a domain and a property', async () => {
    const both = { entity_urns: [REPORT, REPORT], column_paths: [null, 'email'] };
    const entity_urns = [REPORT];
    await agent.call('add_tags', { tag_urns: [PII], ...both });
    await agent.call('add_terms', { term_urns: [TERM], ...both });
    await agent.call('add_owners', { owner_urns: [ANA, TEAM], entity_urns, ownership_type: 'On call' });
    await agent.call('set_domains', { domain_urn: SALES, entity_urns });
    await agent.call('add_structured_properties', { property_values: { [TIER]: [2] }, entity_urns });
    expect(await entity(REPORT)).toMatchObject({
      tags: { tags: [{ tag: { urn: PII } }] },
      glossaryTerms: { terms: [{ term: { properties: { name: 'Revenue' } } }] },
      ownership: { owners: [ANA, TEAM].map((urn) => ({ owner: { urn }, ownershipType: { urn: ON_CALL } })) },
      domain: { domain: { urn: SALES } },
      structuredProperties: { properties: [{ structuredProperty: { urn: TIER }, values: [{ numberValue: 2 }] }] },
      schemaMetadata: {
        fields: [{ editedTags: ['Personal'], editedGlossaryTerms: ['Revenue'] }, { fieldPath: 'total' }],
      },
    });
    await expect(agent.call('add_tags', { tag_urns: ['urn:li:tag:absent'], entity_urns })).rejects.toThrow(
      /absent does not exist/,
    );

    await agent.call('remove_tags', { tag_urns: [PII], ...both });
    await agent.call('remove_terms', { term_urns: [TERM], ...both });
    await agent.call('remove_owners', { owner_urns: [ANA, TEAM], entity_urns });
    await agent.call('remove_domains', { entity_urns });
    await agent.call('remove_structured_properties', { property_urns: [TIER], entity_urns });
    expect(JSON.stringify(await entity(REPORT))).not.toMatch(/Personal|Revenue|Ana|Finance|Sales|tier/);
  });

  it('writes descriptions, and reads their history', async () => {
    await agent.call('update_description', { entity_urn: RAW, description: 'As loaded.' });
    await agent.call('update_description', { entity_urn: RAW, description: ' Do not use.', operation: 'append' });
    await agent.call('update_description', { entity_urn: RAW, description: 'In cents', column_path: 'total' });
    expect(await fields(RAW)).toContainEqual(
      expect.objectContaining({ fieldPath: 'total', editedDescription: 'In cents' }),
    );
    expect(
      (await agent.call('get_aspect_history', { urns: RAW, aspect_names: 'editableDatasetProperties' })).results,
    ).toMatchObject([
      {
        current: { value: { description: 'As loaded. Do not use.' } },
        history: [{ value: { description: 'As loaded.' } }],
      },
    ]);
    await agent.call('update_description', { entity_urn: RAW, operation: 'remove' });
    expect(await entity(RAW)).not.toHaveProperty('editableProperties');
  });

  it('lists no tool that these tests did not call, or that the manual lacks', async () => {
    const tools = await agent.tools();
    expect(new Set(tools)).toEqual(agent.called);
    const manual = readFileSync(join(ROOT, 'docs/graphql.md'), 'utf8');
    expect(tools.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
  });
});

it("takes the mutations of DataHub's Python client, which reads them back", async () => {
  const client = await startClient(server.url);
  try {
    expect(
      await client.py`
        from datahub.api.graphql import Assertion, Operation
        RAW = ${RAW}
        tag = graph.create_tag("gold")
        graph.remove_tag(${PII}, ${ORDERS})
        urn = graph.upsert_custom_assertion(
          None, RAW, "Range", "Totals are positive", platform_name="soda", field_paths=["total"], scope="DATASET_COLUMN",
          operator="GREATER_THAN", parameters={"value": {"value": "0", "type": "NUMBER"}})["urn"]
        graph.report_assertion_result(urn, 1000, "ERROR", properties=[{"key": "rows", "value": "7"}], error_type="UNKNOWN_ERROR", error_message="no access")
        Operation(graph=graph).report_operation(RAW, partition="2026-01", num_affected_rows=7)
        {
          "tag": [tag, graph.get_aspect(tag, m.TagPropertiesClass).name],
          "left": graph.get_tags(${ORDERS}).tags,
          "info": graph.get_aspect(urn, m.AssertionInfoClass).customAssertion,
          "assertions": Assertion(graph=graph).query_assertion(RAW),
          "operations": Operation(graph=graph).query_operations(RAW, partition="2026-01"),
        }
      `,
    ).toMatchObject({
      tag: ['urn:li:tag:gold', 'gold'],
      left: [],
      info: { type: 'Range', entity: RAW, field: columnUrn(RAW, 'total'), parameters: { value: { value: '0' } } },
      assertions: [
        {
          runEvents: {
            runEvents: [
              {
                timestampMillis: 1000,
                result: {
                  type: 'ERROR',
                  nativeResults: [{ value: '7' }],
                  error: { properties: [{ value: 'no access' }] },
                },
              },
            ],
          },
        },
      ],
      operations: [{ operationType: 'UPDATE', partition: '2026-01', numAffectedRows: 7, actor: ME }],
    });
    // It cuts its query down to what introspection shows.
    expect(JSON.parse(await client.cli('search', 'purchase')).searchResults).toMatchObject([
      { entity: { urn: ORDERS } },
    ]);
  } finally {
    await client.stop();
  }
});
