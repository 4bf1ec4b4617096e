"""Prints, as JSON Lines, the first COUNT events about URN that each source of DataHub's actions framework gets."""

import json
import os

from datahub.ingestion.graph.client import DatahubClientConfig, DataHubGraph
from datahub_actions.api.action_graph import AcrylDataHubGraph
from datahub_actions.pipeline.pipeline_context import PipelineContext
from datahub_actions.plugin.source.acryl.datahub_cloud_event_source import DataHubEventSource
from datahub_actions.plugin.source.kafka.kafka_event_source import KafkaEventSource

server = os.environ["DATAHUB_GMS_URL"]
context = PipelineContext(pipeline_name="events", graph=AcrylDataHubGraph(DataHubGraph(DatahubClientConfig(server=server))))
connection = {
    "bootstrap": os.environ["KAFKA"],
    "schema_registry_url": f"{server}/schema-registry/api/",
    "consumer_config": {"auto.offset.reset": "earliest"},
}


def read(way, source, count):
    for envelope in source.events():
        event = json.loads(envelope.event.as_json())
        if way != "kafka":
            source.ack(envelope)
        if event["entityUrn"] == os.environ["URN"]:
            print(json.dumps({"way": way, "type": envelope.event_type, "event": event}))
            count -= 1
        if count == 0:
            break
    source.close()


count = int(os.environ["COUNT"])
read("kafka", KafkaEventSource.create({"connection": connection, "topic_routes": {"pe": "PlatformEvent_v1"}}, context), count)
read("poll", DataHubEventSource.create({"lookback_days": 1}, context), count)
read("poll-mcl", DataHubEventSource.create({"lookback_days": 1, "topics": "MetadataChangeLog_Versioned_v1"}, context), 1)
