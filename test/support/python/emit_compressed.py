"""With DataHub's Kafka emitter, sends 200 MCPs in each of librdkafka's codecs, and one legacy MCE."""

import os

import datahub.metadata.schema_classes as model
from datahub.emitter.kafka_emitter import DatahubKafkaEmitter, KafkaEmitterConfig
from datahub.emitter.mce_builder import make_dataset_urn
from datahub.emitter.mcp import MetadataChangeProposalWrapper


def emit(items, codec="none"):
    connection = {
        "bootstrap": os.environ["KAFKA"],
        "schema_registry_url": os.environ["REGISTRY"],
        "producer_config": {"compression.type": codec, "linger.ms": 500},
    }
    emitter = DatahubKafkaEmitter(KafkaEmitterConfig.model_validate({"connection": connection}))
    errors = []
    for item in items:
        emitter.emit(item, lambda error, _message: errors.append(error))
    emitter.flush()
    assert errors == [None] * len(items), errors


def described(name, description):
    aspect = model.DatasetPropertiesClass(description=description)
    return MetadataChangeProposalWrapper(entityUrn=make_dataset_urn("postgres", name), aspect=aspect)


for codec in ["gzip", "snappy", "lz4", "zstd"]:
    emit([described(f"librdkafka.{codec}", f"{n} " + "padding " * 100) for n in range(200)], codec)

column = model.SchemaFieldClass("金额", model.SchemaFieldDataTypeClass(model.NumberTypeClass()), "numeric")
schema = model.SchemaMetadataClass(
    schemaName="legacy",
    platform="urn:li:dataPlatform:postgres",
    version=2**62 + 1,
    hash="",
    platformSchema=model.MySqlDDLClass("CREATE TABLE legacy"),
    fields=[column],
)
snapshot = model.DatasetSnapshotClass(make_dataset_urn("postgres", "legacy"), [schema, model.StatusClass(removed=False)])
emit([model.MetadataChangeEventClass(snapshot, systemMetadata=model.SystemMetadataClass(runId="legacy-run"))])
