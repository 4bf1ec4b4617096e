import { schemaOf } from './proposals.js';
import { datasetUrn, mcp } from './server.js';

// Two catalogs with the same `own_*` entities. All else is secret, and differs in name, number and content.

export interface Secrets {
  /** Each gives its name to one entity of every kind. The first is named by fields that have room for one. */
  readonly words: readonly string[];
  /** Those that the lists of the readable entities name. */
  readonly listed: readonly string[];
  /** What the secret entities say. It repeats the readable ones' words, to move any count that takes them in. */
  readonly text: string;
}

export const FIRST: Secrets = {
  words: ['hush', 'mum', 'covert'],
  listed: ['hush', 'mum'],
  text: 'ledger ledgers revenue reveniew salary',
};
export const SECOND: Secrets = { words: ['veiled'], listed: [], text: 'invoice amount' };
export const ANY_SECRET = /hush|mum|covert|veiled|salary|reveniew/i;

export const [ledger, raw, report] = ['own_ledger', 'own_raw', 'own_report'].map((name) => datasetUrn(name));
export const model = datasetUrn('own_ledger', 'dbt');
export const chart = 'urn:li:chart:(looker,own_chart)';
export const job = 'urn:li:dataJob:(urn:li:dataFlow:(airflow,own_flow,PROD),own_job)';
export const assertion = 'urn:li:assertion:own_check';
export const TABLE = 'own_ledger';
export const columnOf = (urn: string, name: string) => `urn:li:schemaField:(${urn},${name})`;
export const ASSETS = [ledger, raw, report, model, chart, job];

const urnOf = (type: string) => (name: string) => `urn:li:${type}:${name}`;
const [tag, term, domain, container, user, query] = 'tag glossaryTerm domain container corpuser query'
  .split(' ')
  .map(urnOf);
export const secretTable = (word: string) => datasetUrn(`${word}_ledger`);
const property = 'urn:li:structuredProperty:own_feeds';
const stamp = { time: 1, actor: user('loader') };
const edge = (upstreams: string[], downstream: string, rest = {}) => ({
  upstreamType: 'FIELD_SET',
  upstreams,
  downstreamType: 'FIELD',
  downstreams: [downstream],
  ...rest,
});
const tags = (...names: string[]) => ({ tags: names.map((name) => ({ tag: tag(name) })) });
const owners = (...names: string[]) => ({ owners: names.map((name) => ({ owner: user(name), type: 'DATAOWNER' })) });
const failure = (assertionUrn: string, asserteeUrn: string) =>
  mcp(assertionUrn, 'assertionRunEvent', {
    timestampMillis: 5,
    runId: 'r',
    asserteeUrn,
    assertionUrn,
    status: 'COMPLETE',
    result: { type: 'FAILURE' },
  });
const checking = (urn: string, dataset: string, logic: string) =>
  mcp(urn, 'assertionInfo', {
    type: 'DATASET',
    datasetAssertion: { dataset, scope: 'DATASET_ROWS', operator: 'NOT_NULL', logic },
  });

export function secretProposals({ words, text }: Secrets) {
  return words.flatMap((word) => {
    const table = secretTable(word);
    return [
      mcp(tag(word), 'tagProperties', { name: word, description: text }),
      mcp(term(word), 'glossaryTermInfo', { name: word, definition: text, termSource: 'INTERNAL' }),
      mcp(domain(word), 'domainProperties', { name: word, description: text }),
      mcp(container(word), 'containerProperties', { name: word }),
      mcp(user(word), 'corpUserInfo', { active: true, displayName: word }),
      mcp(table, 'datasetProperties', { description: text }),
      schemaOf(table, { id: 'int', [`${word}_pay`]: 'int', dropped: 'int' }),
      schemaOf(table, { id: 'int', [`${word}_pay`]: 'int' }),
      mcp(table, 'globalTags', tags(word, 'own_plain')),
      mcp(table, 'container', { container: container('own_schema') }),
      mcp(table, 'upstreamLineage', {
        upstreams: [{ dataset: raw, type: 'COPY' }],
        fineGrainedLineages: [edge([columnOf(raw, 'id')], columnOf(table, 'id'))],
      }),
      mcp(table, 'datasetProfile', { timestampMillis: 1, rowCount: text.length }),
      mcp(datasetUrn(`${word}_LEDGER`), 'status', { removed: false }),
      mcp(datasetUrn(`${word}_twin`, word), 'siblings', { siblings: [report], primary: true }),
      mcp(`urn:li:druidTable:(druid,${word}_ledger)`, 'druidTableSpec', { type: 'datasource', description: text }),
      checking(`urn:li:assertion:${word}`, ledger, text),
      failure(`urn:li:assertion:${word}`, ledger),
    ];
  });
}

/** The same writes in each catalog, but for the secrets that they name. `owner` owns the assets. */
export function readableProposals({ words: [one], listed }: Secrets, owner: string) {
  const tables = listed.map(secretTable);
  const secretColumns = listed.map((word) => columnOf(secretTable(word), `${word}_pay`));
  const schema = schemaOf(ledger, { id: 'int', amount: 'int' }).aspect.json;
  const lineage = (upstreams: string[]) => ({
    upstreams: [
      ...upstreams.map((dataset) => ({ dataset, type: 'COPY' })),
      { dataset: raw, type: 'TRANSFORMED', query: query(one) },
    ],
    fineGrainedLineages: [
      edge([columnOf(raw, 'id')], columnOf(ledger, 'id'), { transformOperation: 'COPY' }),
      edge([columnOf(raw, 'amount'), columnOf(secretTable(one), 'id')], columnOf(ledger, 'amount'), {
        transformOperation: `amount + ${one}`,
      }),
      ...secretColumns.map((column) => edge([column], columnOf(ledger, 'amount'))),
    ],
  });
  const traits = [...ASSETS, assertion].flatMap((urn) => [
    mcp(urn, 'globalTags', tags(...listed, 'own_gold')),
    ...(urn === assertion
      ? []
      : [
          mcp(urn, 'domains', { domains: [domain('own_emea'), ...listed.map(domain)] }),
          mcp(urn, 'ownership', owners(...listed, owner)),
        ]),
  ]);
  return [
    mcp(domain('own_sales'), 'domainProperties', { name: 'Sales', parentDomain: domain(one) }),
    mcp(domain('own_emea'), 'domainProperties', { name: 'Europe', parentDomain: domain('own_sales') }),
    mcp(tag('own_gold'), 'tagProperties', { name: 'Gold' }),
    mcp(container('own_schema'), 'containerProperties', { name: 'Books' }),
    mcp(container('own_schema'), 'container', { container: container(one) }),
    mcp(property, 'propertyDefinition', {
      qualifiedName: 'own_feeds',
      valueType: 'urn:li:dataType:datahub.urn',
      cardinality: 'MULTIPLE',
      entityTypes: ['urn:li:entityType:datahub.dataset'],
    }),
    ...traits,
    mcp(ledger, 'datasetProperties', { description: 'Revenue', customProperties: { copyOf: secretTable(one) } }),
    mcp(ledger, 'datasetProfile', { timestampMillis: 1, rowCount: 3 }),
    mcp(ledger, 'datasetUsageStatistics', {
      timestampMillis: 1,
      topSqlQueries: [`SELECT * FROM own_ledger, ${one}_ledger`],
      userCounts: [...listed, owner].map((name) => ({ user: user(name), count: 1 })),
    }),
    mcp(ledger, 'schemaMetadata', {
      ...schema,
      fields: schema.fields.map((field) => ({ ...field, globalTags: tags(...listed) })),
      foreignKeys: listed.map((word, at) => ({
        name: `to_${word}`,
        foreignDataset: tables[at],
        foreignFields: [secretColumns[at]],
        sourceFields: [columnOf(ledger, 'id')],
      })),
    }),
    mcp(ledger, 'editableSchemaMetadata', {
      editableSchemaFieldInfo: [{ fieldPath: 'id', description: 'The key', globalTags: tags(one) }],
    }),
    mcp(ledger, 'upstreamLineage', lineage([secretTable(one)])),
    mcp(ledger, 'upstreamLineage', lineage(tables)),
    mcp(ledger, 'glossaryTerms', { terms: listed.map((word) => ({ urn: term(word) })), auditStamp: stamp }),
    mcp(ledger, 'viewProperties', { materialized: false, viewLanguage: 'SQL', viewLogic: `FROM ${one}_ledger` }),
    mcp(ledger, 'container', { container: container('own_schema') }),
    mcp(ledger, 'browsePathsV2', {
      path: [
        { id: one, urn: container(one) },
        { id: container('own_schema'), urn: container('own_schema') },
      ],
    }),
    mcp(ledger, 'structuredProperties', {
      properties: [{ propertyUrn: property, values: [report, ...tables].map((string) => ({ string })) }],
    }),
    mcp(ledger, 'twinDecisions', { decisions: Object.fromEntries(tables.map((urn) => [urn, 'SPLIT'])) }),
    mcp(model, 'siblings', { siblings: [ledger, ...listed.map((word) => datasetUrn(`${word}_copy`))], primary: false }),
    mcp(columnOf(ledger, 'amount'), 'globalTags', tags(one)),
    schemaOf(raw, { id: 'int', amount: 'int', note: 'text' }),
    schemaOf(raw, { id: 'int', amount: 'text' }),
    mcp(raw, 'container', { container: container('own_schema') }),
    mcp(raw, 'container', { container: container(one) }),
    mcp(report, 'upstreamLineage', { upstreams: tables.map((dataset) => ({ dataset, type: 'COPY' })) }),
    mcp(chart, 'chartInfo', {
      title: 'Revenue',
      description: '',
      lastModified: { created: stamp, lastModified: stamp },
      inputs: [ledger, ...tables].map((string) => ({ string })),
    }),
    mcp(chart, 'inputFields', {
      fields: [
        { schemaFieldUrn: columnOf(ledger, 'amount'), schemaField: schema.fields[1] },
        ...listed.map((word, at) => ({
          schemaFieldUrn: secretColumns[at],
          schemaField: { ...schema.fields[1], fieldPath: `${word}_pay` },
        })),
      ],
    }),
    mcp(job, 'dataJobInputOutput', { inputDatasets: [raw, ...tables], outputDatasets: [ledger, ...tables] }),
    checking(assertion, ledger, `id IN ${one}_ledger`),
    failure(assertion, ledger),
    mcp(`urn:li:druidTable:(druid,${TABLE})`, 'druidTableSpec', {
      type: 'datasource',
      properties: { copyOf: JSON.stringify(secretTable(one)) },
    }),
    // Refused, for a reason that quotes a secret.
    mcp(raw, 'structuredProperties', {
      properties: [{ propertyUrn: `urn:li:structuredProperty:${one}`, values: [{ double: 1 }] }],
    }),
  ];
}
