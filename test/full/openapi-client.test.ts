import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { datahubIngest, python } from '../support/datahub.js';
import { datasetUrn, mcp, startServer } from '../support/server.js';

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server?.stop());

const aspectsOf = async (urn) => (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`)).body.aspects;

it('takes upserts, patches and points from a sink with endpoint: OPENAPI', async () => {
  const urn = datasetUrn('shop.订单');
  const patch = [{ op: 'add', path: '/tags/urn:li:tag:pii', value: { tag: 'urn:li:tag:pii' } }];
  const proposals = [
    mcp(urn, 'datasetProperties', { name: '订单', customProperties: { team: 'shop' } }),
    mcp(urn, 'datasetProfile', { timestampMillis: 5, rowCount: 12 }),
    mcp(urn, 'globalTags', undefined, {
      changeType: 'PATCH',
      aspect: { value: JSON.stringify(patch), contentType: 'application/json-patch+json' },
    }),
  ];
  const { stdout } = await datahubIngest(
    {
      run_id: 'over-openapi',
      source: { type: 'file', config: { path: 'proposals.json' } },
      sink: { type: 'datahub-rest', config: { server: server.url, endpoint: 'OPENAPI' } },
    },
    { files: { 'proposals.json': JSON.stringify(proposals) } },
  );
  expect(stdout).toMatch('Pipeline finished successfully');
  expect(await aspectsOf(urn)).toMatchObject({
    datasetProperties: {
      value: { name: '订单', customProperties: { team: 'shop' } },
      systemMetadata: { runId: 'over-openapi' },
    },
    globalTags: { value: { tags: [{ tag: 'urn:li:tag:pii' }] } },
  });
  const { points } = (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}/timeseries/datasetProfile`)).body;
  expect(points).toMatchObject([{ value: { rowCount: 12 } }]);
});

const SDK_SCRIPT = `
import json
from datahub.emitter.mcp import MetadataChangeProposalWrapper
from datahub.errors import SdkUsageError
from datahub.ingestion.graph.openapi import LineageDirection, RelationshipDirection
from datahub.metadata.urns import CorpUserUrn, DomainUrn, TagUrn
from datahub.sdk import DataHubClient, Dataset
from datahub.specific.dataset import DatasetPatchBuilder

client = DataHubClient.from_env()
graph = client._graph
writes = set()
graph._session.hooks["response"].append(lambda reply, **_: writes.add(f"{reply.request.method} {reply.request.path_url.split('?')[0]}"))

source = Dataset(platform="s3", name="lake/raw orders, all")
orders = Dataset(platform="snowflake", name="shop.orders", description="First", schema=[("id", "int", "The key")],
                 owners=[CorpUserUrn("ana")], domain=DomainUrn("sales"), upstreams=[source.urn])
client.entities.create(source)
client.entities.create(orders)
try:
    client.entities.create(orders)
    refused = False
except SdkUsageError:
    refused = True

stored = client.entities.get(orders.urn)
stored.set_description("Second")
stored.add_tag(TagUrn("pii"))
stored.set_domain(DomainUrn("finance"))
client.entities.update(stored)
client.entities.update(DatasetPatchBuilder(str(orders.urn)).add_custom_property("team", "shop"))
stored = client.entities.get(orders.urn)

urn = str(orders.urn)
report = {
    "refused": refused,
    "description": stored.description,
    "tags": [tag.tag for tag in stored.tags],
    "domain": str(stored.domain),
    "columns": [field.field_path for field in stored.schema],
    "properties": stored.custom_properties,
    "batch": list(graph.get_entities("dataset", [urn], ["schemaMetadata", "incidentsSummary"], with_system_metadata=True)[urn]),
    "nested": list(graph.get_entities_v2("dataset", [urn], ["globalTags"])[urn]),
    "scrolled": list(graph.scroll_entities(entity_names=["dataset"], query="snowflake", aspects=[]).entities),
    "related": [each.urn for each in graph.get_related_entities(urn, ["OwnedBy"], RelationshipDirection.OUTGOING)],
    "edges": [each.destination_urn for each in graph.scroll_relationships(source_urns=[urn], relationship_types=["TaggedWith"]).relationships],
    "upstream": [each.upstream_urn for each in graph.scroll_lineage(urns=[urn], direction=LineageDirection.UPSTREAM).relationships],
}
graph.emit(MetadataChangeProposalWrapper(entityUrn=str(source.urn), aspectName="datasetKey", changeType="DELETE"))
print(json.dumps({**report, "deleted": not graph.exists(str(source.urn)), "requests": sorted(writes)}))
`;

it('lets DataHubClient create, update, get and delete entities', async () => {
  const urn = datasetUrn('shop.orders', 'snowflake');
  expect(JSON.parse((await python(SDK_SCRIPT, { server: server.url })).stdout)).toEqual({
    refused: true,
    description: 'Second',
    tags: ['urn:li:tag:pii'],
    domain: 'urn:li:domain:finance',
    columns: ['id'],
    properties: { team: 'shop' },
    batch: ['schemaMetadata'],
    nested: ['globalTags'],
    scrolled: [urn],
    related: ['urn:li:corpuser:ana'],
    edges: ['urn:li:tag:pii'],
    upstream: [datasetUrn('lake/raw orders%2C all', 's3')],
    deleted: true,
    requests: expect.arrayContaining([
      'POST /openapi/v3/entity/dataset',
      'PATCH /openapi/v3/entity/dataset',
      expect.stringMatching('^DELETE /openapi/v3/entity/dataset/'),
    ]),
  });
});
