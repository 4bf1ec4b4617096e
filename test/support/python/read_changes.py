"""Prints the first COUNT changes on Kafka as JSON Lines, read by the Kafka source of DataHub's actions framework."""

import os

from datahub_actions.pipeline.pipeline_context import PipelineContext
from datahub_actions.plugin.source.kafka.kafka_event_source import KafkaEventSource

connection = {
    "bootstrap": os.environ["KAFKA"],
    "schema_registry_url": os.environ["REGISTRY"],
    "consumer_config": {"auto.offset.reset": "earliest"},
}
source = KafkaEventSource.create({"connection": connection}, PipelineContext(pipeline_name="reader", graph=None))

left = int(os.environ["COUNT"])
for envelope in source.events():
    if envelope.event_type != "MetadataChangeLogEvent_v1":
        continue
    print(envelope.event.as_json())
    left -= 1
    if left == 0:
        break
source.close()
