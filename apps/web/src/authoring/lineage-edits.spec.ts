import { expect, it } from '@jest/globals';
import { compileModel, loadModel } from '#model/registry';
import { applyPatch } from '#core/patch';
import { ModelSchema } from '../api/model.js';
import { proposalOf } from '../editing/patches.js';
import { additionOf, removalOf, typesOnSide } from './lineage-edits.js';

const model = compileModel(loadModel([]).definition);
const schema = new ModelSchema(model.definition, [...model.aspects.values()]);
const stamp = { time: 1, actor: 'urn:li:corpuser:a' };
const [A, B, C] = ['a', 'b', 'c'].map((name) => `urn:li:dataset:(urn:li:dataPlatform:hive,${name},PROD)`);
const JOB = 'urn:li:dataJob:(urn:li:dataFlow:(airflow,dag,prod),task)';
const CHART = 'urn:li:chart:(looker,1)';

const applied = (previous, edit) =>
  applyPatch({
    aspect: model.aspects.get(edit.aspectName),
    model,
    previous,
    patch: proposalOf(edit).aspect.json,
    stamp,
  }).value;

it.each([
  [A, B, B, { upstreams: [{ dataset: A, type: 'TRANSFORMED' }] }],
  [A, JOB, JOB, { inputDatasetEdges: [{ destinationUrn: A }], inputDatasets: [] }],
  [JOB, A, JOB, { outputDatasetEdges: [{ destinationUrn: A }], outputDatasets: [] }],
  [A, CHART, CHART, { inputEdges: [{ destinationUrn: A }] }],
])('states an edge from %s to %s where the model keeps it', (upstream, downstream, holder, value) => {
  const edit = additionOf(schema, { upstream, downstream }, stamp);
  expect(edit.urn).toBe(holder);
  expect(applied(undefined, edit)).toMatchObject(value);
});

it('offers only the types that the model can connect, and refuses others', () => {
  expect(typesOnSide(schema, 'dashboard', 'upstream').sort()).toEqual(['chart', 'dashboard', 'dataset']);
  expect(() => additionOf(schema, { upstream: CHART, downstream: A }, stamp)).toThrow(
    'no lineage from a chart to a dataset',
  );
});

it('removes an edge from every list that has it', () => {
  const chartInfo = { inputs: [{ string: A }, { string: B }], inputEdges: [{ destinationUrn: A }] };
  const edits = removalOf(schema, {
    upstream: { urn: A, aspects: {} },
    downstream: { urn: CHART, aspects: { chartInfo } },
  });
  expect(edits.reduce(applied, chartInfo)).toEqual({ inputs: [{ string: B }], inputEdges: [] });
});

it('removes the column lineage along an edge, and no other', () => {
  const column = (urn) => `urn:li:schemaField:(${urn},id)`;
  const upstreamLineage = {
    upstreams: [A, B].map((dataset) => ({ dataset, type: 'VIEW' })),
    fineGrainedLineages: [
      { upstreamType: 'FIELD_SET', upstreams: [A, B].map(column), downstreamType: 'FIELD', downstreams: [column(C)] },
    ],
  };
  const edits = removalOf(schema, {
    upstream: { urn: A, aspects: {} },
    downstream: { urn: C, aspects: { upstreamLineage } },
  });
  expect(edits.reduce(applied, upstreamLineage)).toMatchObject({
    upstreams: [{ dataset: B }],
    fineGrainedLineages: [{ upstreams: [column(B)] }],
  });
});
