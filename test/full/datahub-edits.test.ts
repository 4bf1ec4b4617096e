import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { startClient, type ClientSession } from '../support/datahub-session.js';
import { schemaOf } from '../support/proposals.js';
import { datasetUrn, mcp, startServer } from '../support/server.js';

const [TABLE, A, B] = [datasetUrn('orders'), datasetUrn('a/1'), datasetUrn('b')];
const [CHART, DASHBOARD] = ['urn:li:chart:(looker,c)', 'urn:li:dashboard:(looker,d)'];
const [JOB, EARLIER_JOB] = ['load', 'extract'].map((id) => `urn:li:dataJob:(urn:li:dataFlow:(airflow,f,prod),${id})`);
const [PRODUCT, FORM, PROPERTY] = ['urn:li:dataProduct:p', 'urn:li:form:f', 'urn:li:structuredProperty:tier'];
const column = (urn: string) => `urn:li:schemaField:(${urn},id)`;

let server: Awaited<ReturnType<typeof startServer>>;
let client: ClientSession;

/** An entity's stored values by aspect name. */
async function stored(urn: string) {
  const { aspects } = (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`)).body;
  return Object.fromEntries(Object.keys(aspects).map((name) => [name, aspects[name].value]));
}

const edgesTo = (...urns: string[]) => urns.map((destinationUrn) => ({ destinationUrn }));

beforeAll(async () => {
  server = await startServer();
  client = await startClient(server.url);
  await client.py`
    from datahub.specific.api import ApiPatchBuilder
    from datahub.specific.chart import ChartPatchBuilder
    from datahub.specific.dashboard import DashboardPatchBuilder
    from datahub.specific.datajob import DataJobPatchBuilder
    from datahub.specific.dataproduct import DataProductPatchBuilder
    from datahub.specific.dataset import DatasetPatchBuilder
    from datahub.specific.form import FormPatchBuilder
    from datahub.specific.status import StatusPatchBuilder
    from datahub.specific.structured_property import StructuredPropertyPatchBuilder
    A, B = ${A}, ${B}
    stamp = m.AuditStampClass(time=5, actor="urn:li:corpuser:rosa")
    stamps = m.ChangeAuditStampsClass(created=stamp, lastModified=stamp)
    owner = lambda name: m.OwnerClass(f"urn:li:corpuser:{name}", "DATAOWNER")
    tag = lambda name: m.TagAssociationClass(f"urn:li:tag:{name}")
    term = lambda name: m.GlossaryTermAssociationClass(f"urn:li:glossaryTerm:{name}")
    edge = lambda urn: m.EdgeClass(destinationUrn=urn)
    column = lambda urn: f"urn:li:schemaField:({urn},id)"
    def copies(source):
        return m.FineGrainedLineageClass("FIELD_SET", "FIELD", [column(source)], [column(${TABLE})])
    def send(*builders):
        for builder in builders:
            for proposal in builder.build(): graph.emit(proposal)`;
}, 300_000);
afterAll(async () => {
  await client?.stop();
  await server?.stop();
});

describe('patch builders', () => {
  it('defines a structured property', async () => {
    await client.py`
      patch = lambda: StructuredPropertyPatchBuilder(${PROPERTY})
      send(patch().set_qualified_name("tier").set_value_type("urn:li:dataType:datahub.string").set_cardinality("MULTIPLE")
             .add_entity_type("urn:li:entityType:datahub.dataset").add_allowed_value(m.PropertyValueClass("gold")),
           patch().set_display_name("Tier").set_description("How much it matters").set_immutable(False)
             .add_entity_type("urn:li:entityType:datahub.dataProduct").add_allowed_value(m.PropertyValueClass("silver")))`;
    expect((await stored(PROPERTY)).propertyDefinition).toMatchObject({
      displayName: 'Tier',
      entityTypes: ['urn:li:entityType:datahub.dataset', 'urn:li:entityType:datahub.dataProduct'],
      allowedValues: [{ value: { string: 'gold' } }, { value: { string: 'silver' } }],
    });
  });

  it.each([
    ['Dataset', TABLE, 'datasetProperties'],
    ['Chart', CHART, 'chartInfo'],
    ['Dashboard', DASHBOARD, 'dashboardInfo'],
    ['DataJob', JOB, 'dataJobInfo'],
    ['DataProduct', PRODUCT, 'dataProductProperties'],
  ])('adds and removes the owners, tags, terms, domains and properties of a %s', async (kind, urn, properties) => {
    await server.write(mcp(JOB, 'dataJobInfo', { name: 'load', type: { string: 'COMMAND' } }));
    await client.py`
      patch = lambda: globals()[${kind} + "PatchBuilder"](${urn})
      for name in "xy":
          send(patch().add_owner(owner(name)).add_tag(tag(name)).add_term(term(name))
                 .add_domain(m.DomainAssociationClass(f"urn:li:domain:{name}")).add_custom_property(f"{name}/~", "1"))
      send(patch().remove_owner("urn:li:corpuser:x").remove_tag("urn:li:tag:x").remove_term("urn:li:glossaryTerm:x")
             .remove_domain("urn:li:domain:x").remove_custom_property("x/~"))`;
    const aspects = await stored(urn);
    expect(aspects).toMatchObject({
      ownership: { owners: [{ owner: 'urn:li:corpuser:y' }] },
      globalTags: { tags: [{ tag: 'urn:li:tag:y' }] },
      glossaryTerms: { terms: [{ urn: 'urn:li:glossaryTerm:y' }] },
      domains: { domains: ['urn:li:domain:y'] },
    });
    expect(aspects[properties].customProperties).toEqual({ 'y/~': '1' });
  });

  it("edits a dataset's lineage, columns, siblings, documentation and structured properties", async () => {
    await server.write(schemaOf(TABLE, { id: 'int' }));
    await client.py`
      patch = lambda: DatasetPatchBuilder(${TABLE})
      for urn in A, B:
          send(patch().add_upstream_lineage(m.UpstreamClass(urn, "COPY")).add_fine_grained_lineage(copies(urn)).add_sibling(urn))
      send(patch().remove_upstream_lineage(A).remove_fine_grained_lineage(copies(A)).remove_sibling(A),
           patch().for_field("id").add_tag(tag("x")).add_tag(tag("y")).add_term(term("x")).parent(),
           patch().for_field("id").remove_tag("urn:li:tag:x").remove_term("urn:li:glossaryTerm:x").parent(),
           patch().set_description("typed", editable=True).set_description("crawled").set_display_name("Orders")
             .set_qualified_name("db.orders").set_external_url("https://example.com/o")
             .set_created(m.TimeStampClass(1)).set_last_modified(m.TimeStampClass(2)),
           patch().add_documentation(m.DocumentationAssociationClass("Read me")).set_structured_property(${PROPERTY}, "gold"))`;
    expect(await stored(TABLE)).toMatchObject({
      upstreamLineage: { upstreams: [{ dataset: B }], fineGrainedLineages: [{ upstreams: [column(B)] }] },
      siblings: { siblings: [B] },
      editableSchemaMetadata: {
        editableSchemaFieldInfo: [
          { fieldPath: 'id', globalTags: { tags: [{ tag: 'urn:li:tag:y' }] }, glossaryTerms: { terms: [] } },
        ],
      },
      editableDatasetProperties: { description: 'typed' },
      datasetProperties: { description: 'crawled', name: 'Orders', lastModified: { time: 2 } },
      documentation: { documentations: [{ documentation: 'Read me' }] },
      structuredProperties: { properties: [{ values: [{ string: 'gold' }] }] },
    });

    await client.py`
      send(patch().set_upstream_lineages([m.UpstreamClass(A, "VIEW")]).set_fine_grained_lineages([copies(A)])
             .set_siblings([A]).set_owners([owner("z")]).set_custom_properties({"only": "this"})
             .remove_documentation().remove_structured_property(${PROPERTY}))`;
    const aspects = await stored(TABLE);
    expect(aspects).toMatchObject({
      upstreamLineage: { upstreams: [{ dataset: A }], fineGrainedLineages: [{ upstreams: [column(A)] }] },
      siblings: { siblings: [A] },
      ownership: { owners: [{ owner: 'urn:li:corpuser:z' }] },
      documentation: { documentations: [] },
      structuredProperties: { properties: [] },
    });
    expect(aspects.datasetProperties.customProperties).toEqual({ only: 'this' });
  });

  it('edits a chart and a dashboard', async () => {
    await client.py`
      chart, board = lambda: ChartPatchBuilder(${CHART}), lambda: DashboardPatchBuilder(${DASHBOARD})
      for patch in chart, board:
          send(patch().set_title("Trend").set_description("Up").set_last_refreshed(7).set_last_modified(stamps)
                 .set_external_url("https://example.com/t").set_access("PUBLIC"))
      send(chart().set_type("BAR").set_chart_url("https://example.com/c").add_input_edge(A).add_input_edge(B),
           chart().remove_input_edge(A).add_inputs([A]),
           board().set_dashboard_url("https://example.com/d").add_dataset_edge(A).add_dataset_edge(B).add_chart_edge(${CHART}),
           board().remove_dataset_edge(A).remove_chart_edge(${CHART}).add_charts([${CHART}]).add_datasets([A])
             .add_dashboard("urn:li:dashboard:(looker,inner)"))`;
    const shared = { title: 'Trend', lastRefreshed: 7, access: 'PUBLIC', lastModified: { created: { time: 5 } } };
    expect((await stored(CHART)).chartInfo).toMatchObject({
      ...shared,
      type: 'BAR',
      inputEdges: edgesTo(B),
      inputs: [{ string: A }],
    });
    expect((await stored(DASHBOARD)).dashboardInfo).toMatchObject({
      ...shared,
      datasetEdges: edgesTo(B),
      chartEdges: [],
      charts: [CHART],
      datasets: [A],
      dashboards: edgesTo('urn:li:dashboard:(looker,inner)'),
    });

    await client.py`send(chart().set_input_edges([edge(A)]), board().set_dataset_edges([edge(A)]).set_chart_edges([edge(${CHART})]))`;
    expect((await stored(CHART)).chartInfo.inputEdges).toMatchObject(edgesTo(A));
    expect((await stored(DASHBOARD)).dashboardInfo).toMatchObject({
      datasetEdges: edgesTo(A),
      chartEdges: edgesTo(CHART),
    });
  });

  it("edits a job's inputs and outputs", async () => {
    await client.py`
      patch = lambda: DataJobPatchBuilder(${JOB})
      for urn in A, B:
          send(patch().add_input_dataset(urn).add_output_dataset(urn).add_input_dataset_field(column(urn))
                 .add_output_dataset_field(column(urn)).add_fine_grained_lineage(copies(urn)).add_input_datajob(${EARLIER_JOB}))
      send(patch().remove_input_dataset(A).remove_output_dataset(B).remove_input_dataset_field(column(A))
             .remove_output_dataset_field(column(B)).remove_fine_grained_lineage(copies(A)).remove_input_datajob(${EARLIER_JOB}))`;
    expect((await stored(JOB)).dataJobInputOutput).toMatchObject({
      inputDatasetEdges: edgesTo(B),
      outputDatasetEdges: edgesTo(A),
      inputDatasetFields: [column(B)],
      outputDatasetFields: [column(A)],
      inputDatajobEdges: [],
      fineGrainedLineages: [{ upstreams: [column(B)] }],
    });

    await client.py`send(patch().set_input_datasets([edge(A)]).set_output_datasets([edge(B)]).set_input_datajobs([edge(${EARLIER_JOB})]))`;
    expect((await stored(JOB)).dataJobInputOutput).toMatchObject({
      inputDatasetEdges: edgesTo(A),
      outputDatasetEdges: edgesTo(B),
      inputDatajobEdges: edgesTo(EARLIER_JOB),
    });
  });

  it('edits a data product', async () => {
    await client.py`
      patch = lambda: DataProductPatchBuilder(${PRODUCT})
      send(patch().set_name("Orders").set_description("All").set_external_url("https://example.com/p")
             .set_assets([m.DataProductAssociationClass(A)]),
           patch().add_asset(B, output_port=True).remove_asset(A).set_parent_data_product("urn:li:dataProduct:parent")
             .add_structured_property(${PROPERTY}, "silver")
             .add_institutional_memory(m.InstitutionalMemoryMetadataClass("https://example.com/wiki", "Wiki", stamp)))`;
    expect(await stored(PRODUCT)).toMatchObject({
      dataProductProperties: { name: 'Orders', assets: [{ destinationUrn: B, outputPort: true }] },
      structuredProperties: { properties: [{ values: [{ string: 'silver' }] }] },
      institutionalMemory: { elements: [{ description: 'Wiki' }] },
    });
  });

  it('edits a form', async () => {
    await client.py`
      patch = lambda: FormPatchBuilder(${FORM})
      prompt = lambda id: m.FormPromptClass(id, "Tier?", "STRUCTURED_PROPERTY", structuredPropertyParams=m.StructuredPropertyParamsClass(${PROPERTY}))
      send(patch().set_name("Review").set_description("Yearly").set_type("VERIFICATION").add_prompts([prompt("1"), prompt("2")])
             .set_ownership_form(False).add_assigned_user("urn:li:corpuser:x").add_assigned_user("urn:li:corpuser:y")
             .add_assigned_group("urn:li:corpGroup:g").add_owner(owner("x")),
           patch().remove_prompt("1").remove_assigned_user("urn:li:corpuser:x").remove_assigned_group("urn:li:corpGroup:g"))`;
    expect((await stored(FORM)).formInfo).toMatchObject({
      name: 'Review',
      type: 'VERIFICATION',
      prompts: [{ id: '2' }],
      actors: { owners: false, users: ['urn:li:corpuser:y'], groups: [] },
    });
  });

  it('edits an API', async () => {
    await client.py`
      patch = lambda: ApiPatchBuilder("urn:li:api:orders")
      send(patch().add_input_dataset(A).add_input_dataset(B).add_output_dataset(A).add_output_dataset(B),
           patch().remove_input_dataset(A).remove_output_dataset(B))`;
    expect((await stored('urn:li:api:orders')).apiSignature).toMatchObject({
      inputDatasetEdges: edgesTo(B),
      outputDatasetEdges: edgesTo(A),
    });
  });

  it('sets a status', async () => {
    await client.py`send(StatusPatchBuilder(${TABLE}).set_removed(True))`;
    expect((await stored(TABLE)).status).toEqual({ removed: true });
  });
});

describe('commands that keep entities as YAML', () => {
  const upsert = (command: string, content: unknown) =>
    client.cli(command, 'upsert', '--file', client.file('entity.yml', content));
  const LEDGER = datasetUrn('ledger', 'hive');

  it('writes users and groups', async () => {
    await upsert('user', [{ id: 'rosa', email: 'rosa@example.com', display_name: 'Rosa', groups: ['finance'] }]);
    await upsert('group', { id: 'finance', display_name: 'Finance', members: ['ines'] });
    expect((await stored('urn:li:corpuser:rosa')).corpUserInfo.email).toBe('rosa@example.com');
    expect((await stored('urn:li:corpuser:ines')).groupMembership.groups).toEqual(['urn:li:corpGroup:finance']);
  });

  it('writes, reads and lists structured properties', async () => {
    await upsert('properties', [{ id: 'retention', type: 'number', entity_types: ['dataset'] }]);
    expect(await client.cli('properties', 'get', '--urn', 'urn:li:structuredProperty:retention')).toContain('number');
    expect(await client.cli('properties', 'list')).toContain('retention');
  });

  it('writes and reads a dataset', async () => {
    const schema = { fields: [{ id: 'amount', type: 'string', description: 'In cents' }] };
    await upsert('dataset', [
      { id: 'ledger', platform: 'hive', env: 'PROD', schema, structured_properties: { retention: 30 } },
    ]);
    expect(await client.cli('dataset', 'get', '--urn', LEDGER)).toContain('In cents');
  });

  it('writes, reads and deletes a data product', async () => {
    await server.write(mcp('urn:li:domain:7', 'domainProperties', { name: 'Finance' }));
    await upsert('dataproduct', { id: 'books', display_name: 'Books', domain: 'Finance', assets: [LEDGER] });
    expect(await client.cli('dataproduct', 'get', '--urn', 'urn:li:dataProduct:books')).toContain(LEDGER);
    await client.cli('dataproduct', 'delete', '--urn', 'urn:li:dataProduct:books');
    expect((await stored('urn:li:dataProduct:books')).status.removed).toBe(true);
  });

  it('writes and reads a form', async () => {
    const prompts = [
      { id: 'q', title: 'Kept how long?', type: 'STRUCTURED_PROPERTY', structured_property_id: 'retention' },
    ];
    await upsert('forms', [{ id: 'audit', name: 'Audit', prompts }]);
    expect(await client.cli('forms', 'get', '--urn', 'urn:li:form:audit')).toContain('Kept how long?');
  });

  it('tags what a container holds', async () => {
    const container = 'urn:li:container:books';
    await server.write(
      mcp(container, 'containerProperties', { name: 'books' }),
      mcp(LEDGER, 'container', { container }),
      mcp(LEDGER, 'browsePathsV2', { path: [{ id: container, urn: container }] }),
    );
    await client.cli('container', 'tag', '--container-urn', container, '--tag-urn', 'urn:li:tag:audited');
    expect((await stored(LEDGER)).globalTags.tags).toEqual([{ tag: 'urn:li:tag:audited' }]);
  });

  it('runs a GraphQL query', async () => {
    const query = '{ searchAcrossEntities(input: { query: "ledger" }) { searchResults { entity { urn } } } }';
    expect(await client.cli('graphql', '--query', query)).toContain(LEDGER);
  });
});

describe('other commands', () => {
  it('ingests a file of proposals, lists and shows its run, and rolls it back', async () => {
    const urn = datasetUrn('mistake');
    await client.cli('ingest', 'mcps', client.file('proposals.json', [mcp(urn, 'status', { removed: false })]));
    const [runId = ''] = /file-\S+/.exec(await client.cli('ingest', 'list-runs')) ?? [];
    expect(await client.cli('ingest', 'show', '--run-id', runId)).toContain(urn);
    await client.cli('ingest', 'rollback', '--run-id', runId, '--force');
    expect(await client.py`graph.exists(${urn})`).toBe(false);
  });

  it('writes a platform, siblings, an assertion and a contract', async () => {
    await client.cli(
      'put',
      'platform',
      '--name',
      'acme',
      '--display_name',
      'Acme',
      '--logo',
      'https://example.com/l.png',
    );
    expect((await stored('urn:li:dataPlatform:acme')).dataPlatformInfo.displayName).toBe('Acme');
    await client.cli('dataset', 'add-sibling', '--urn', A, '--sibling-urns', B);
    expect((await stored(B)).siblings.siblings).toEqual([A]);

    const written = async (command: string, content: object) => {
      const output = await client.cli(command, 'upsert', '--file', client.file('rule.yml', { version: 1, ...content }));
      return stored(/urn:li:\w+:\w+/.exec(output)?.[0] ?? '');
    };
    const volume = { entity: A, type: 'volume', metric: 'row_count', condition: { type: 'equal_to', value: 1 } };
    expect((await written('assertions', { assertions: [volume] })).assertionInfo.type).toBe('VOLUME');
    const contract = await written('datacontract', { entity: A, freshness: { type: 'cron', cron: '0 0 * * *' } });
    expect(contract.dataContractProperties.entity).toBe(A);
  });

  it('migrates a platform to an instance', async () => {
    await server.write(mcp(datasetUrn('t', 'db2'), 'datasetProperties', { description: 'Moved' }));
    await client.cli('migrate', 'dataplatform2instance', '--platform', 'db2', '--instance', 'eu', '--force');
    expect((await stored(datasetUrn('eu.t', 'db2'))).datasetProperties.description).toBe('Moved');
    expect((await stored(datasetUrn('t', 'db2'))).status.removed).toBe(true);
  });

  it('shows the configuration', async () => expect(await client.cli('check', 'server-config')).toContain('v1.6.0'));

  it.each([
    [['check', 'restore-indices', '--urn', A], '404'],
    [['check', 'get-kafka-consumer-offsets'], 'Not Found'],
    [['search', 'x', '--view', 'urn:li:dataHubView:v'], 'no saved views'],
  ])('fails %p, which Cadastre lacks', (args, cause) => expect(client.cli(...args)).rejects.toThrow(cause));
});
