import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { python } from '../support/datahub.js';
import { createDatabase } from '../support/postgres.js';
import { startServer } from '../support/server.js';

let database, first, second, broker;
beforeAll(async () => {
  database = await createDatabase();
  first = await startServer(['coordinator', '--database-url', database.url]);
  [second, broker] = await Promise.all([
    startServer(['coordinator', '--database-url', database.url]),
    startServer(['broker', '--coordinator', first.url]),
  ]);
}, 600_000);

afterAll(async () => {
  for (const server of [broker, second, first]) await server?.stop();
  await database?.drop();
});

const SCRIPT = `
import json, os, warnings
from datahub.emitter.mcp import MetadataChangeProposalWrapper as Mcp
from datahub.emitter.rest_emitter import DataHubRestEmitter, EmitMode
from datahub.configuration.common import TraceValidationError
from datahub.errors import APITracingWarning
from datahub.ingestion.graph.client import DataHubGraph, DatahubClientConfig
from datahub.metadata.schema_classes import DatasetPropertiesClass
from datahub.specific.dataset import DatasetPatchBuilder
from datahub.metadata.schema_classes import StructuredPropertiesClass, StructuredPropertyValueAssignmentClass

warnings.simplefilter("error", APITracingWarning)
urn = lambda name: f"urn:li:dataset:(urn:li:dataPlatform:hive,{name},PROD)"
good = lambda name: Mcp(entityUrn=urn(name), aspect=DatasetPropertiesClass(name=name))
UNDEFINED = "urn:li:structuredProperty:undefined"
assigned = StructuredPropertyValueAssignmentClass(propertyUrn=UNDEFINED, values=["x"])
bad = lambda name: Mcp(entityUrn=urn(name), aspect=StructuredPropertiesClass(properties=[assigned]))

def connect(server, openapi):
    emitter = DataHubRestEmitter(os.environ[server], openapi_ingestion=openapi)
    emitter.test_connection()
    return emitter

def ending(emit, sent, mode=EmitMode.ASYNC_WAIT):
    try:
        emit(sent, emit_mode=mode)
        return "returned"
    except TraceValidationError as error:
        return "raised" if UNDEFINED in str(error) else str(error)

found = {}
for server in ["FIRST", "BROKER"]:
    emitter, name = connect(server, True), f"{server}.café"
    found[server] = {
        "accepted": ending(emitter.emit_mcp, good(name)),
        "unchanged": ending(emitter.emit_mcp, good(name)),
        "rejected": ending(emitter.emit_mcp, bad(name)),
        "acceptedBatch": ending(emitter.emit_mcps, [good(name + "1"), good(name + "2")]),
        "rejectedBatch": ending(emitter.emit_mcps, [good(name + "3"), bad(name + "4")]),
        "acceptedPatch": ending(emitter.emit_mcps, DatasetPatchBuilder(urn(name)).set_description("d").build()),
        "rejectedPatch": ending(emitter.emit_mcps, DatasetPatchBuilder(urn(name)).set_structured_property(UNDEFINED, "x").build()),
        "plain": ending(emitter.emit_mcp, bad(name), EmitMode.ASYNC),
    }

for name, openapi in [("openapi", True), ("restli", False)]:
    [trace] = connect("BROKER", openapi).emit_mcps([good(name), bad(name)], emit_mode=EmitMode.ASYNC)
    statuses = connect("SECOND", openapi).get_trace_status(trace)[urn(name)]
    found[name] = {aspect: status["success"] for aspect, status in statuses.items()}

graph = DataHubGraph(DatahubClientConfig(server=os.environ["BROKER"]))
found["counts"] = [graph.get_aspect_counts("datasetProperties"), graph.get_aspect_counts("datasetProperties", "%,FIRST.%")]
print(json.dumps(found))
`;

it('ends ASYNC_WAIT as the write ended, tells a trace on any coordinator, and counts aspects', async () => {
  const { stdout, stderr } = await python(SCRIPT, {
    env: { FIRST: first.url, SECOND: second.url, BROKER: broker.url },
  });
  const endings = {
    accepted: 'returned',
    unchanged: 'returned',
    rejected: 'raised',
    acceptedBatch: 'returned',
    rejectedBatch: 'raised',
    acceptedPatch: 'returned',
    rejectedPatch: 'raised',
    plain: 'returned',
  };
  const traced = { datasetProperties: true, structuredProperties: false };
  expect(JSON.parse(stdout)).toEqual({
    FIRST: endings,
    BROKER: endings,
    openapi: traced,
    restli: traced,
    counts: [10, 4],
  });
  expect(stderr).not.toContain('Failed to decode');
}, 600_000);
