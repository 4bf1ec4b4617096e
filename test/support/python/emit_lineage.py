"""Emits one run and a dataset event through openlineage-python, by the transport that TRANSPORT describes."""

import json
import os

from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import DatasetEvent, InputDataset, Job, OutputDataset, Run, RunEvent, RunState, StaticDataset
from openlineage.client.facet_v2 import column_lineage_dataset, documentation_dataset, error_message_run, schema_dataset
from openlineage.client.uuid import generate_new_uuid

NAMESPACE = "postgres://db:5432"

client = OpenLineageClient(config={"transport": json.loads(os.environ["TRANSPORT"])})
run_id = str(generate_new_uuid())
job = Job(namespace="python", name="nightly.copy")
source = column_lineage_dataset.InputField(namespace=NAMESPACE, name="shop.raw", field="id")
facets = {
    "schema": schema_dataset.SchemaDatasetFacet(fields=[schema_dataset.SchemaDatasetFacetFields(name="id", type="int")]),
    "columnLineage": column_lineage_dataset.ColumnLineageDatasetFacet(fields={"id": column_lineage_dataset.Fields(inputFields=[source])}),
}
error = {"errorMessage": error_message_run.ErrorMessageRunFacet(message="disk full", programmingLanguage="python")}
described = {"documentation": documentation_dataset.DocumentationDatasetFacet(description="A copy.")}

client.emit(RunEvent(eventType=RunState.FAIL, eventTime="2026-03-01T00:00:09Z", run=Run(run_id, error), job=job))
client.emit(
    RunEvent(
        eventType=RunState.START,
        eventTime="2026-03-01T00:00:01Z",
        run=Run(run_id),
        job=job,
        inputs=[InputDataset(NAMESPACE, "shop.raw")],
        outputs=[OutputDataset(NAMESPACE, "shop.copy", facets=facets)],
    )
)
client.emit(DatasetEvent(eventTime="2026-03-01T00:00:10Z", dataset=StaticDataset(NAMESPACE, "shop.copy", facets=described)))
client.close()
print(run_id)
