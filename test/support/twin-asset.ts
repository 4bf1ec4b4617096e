import { ownerOf, schemaOf, tagsOf } from './proposals.js';
import { datasetUrn, mcp } from './server.js';

export const TABLE = datasetUrn('shop.public.visits');
export const MODEL = datasetUrn('shop.public.visits', 'dbt');
export const PEOPLE = datasetUrn('shop.public.people');
export const TEST = 'urn:li:assertion:visits-email-not-null';
export const SECURITY = 'urn:li:structuredProperty:security';
export const MARCH_2 = Date.UTC(2026, 2, 2);

export const columnUrn = (dataset: string, path: string) => `urn:li:schemaField:(${dataset},${path})`;
export const profileOf = (urn: string, timestampMillis: number, rest: object) =>
  mcp(urn, 'datasetProfile', { timestampMillis, ...rest });

export function checkOf(urn: string, dataset: string, result: object) {
  const datasetAssertion = {
    dataset,
    scope: 'DATASET_COLUMN',
    operator: 'NOT_NULL',
    fields: [columnUrn(dataset, 'email')],
  };
  const run = { timestampMillis: MARCH_2, runId: 'run', asserteeUrn: dataset, assertionUrn: urn, status: 'COMPLETE' };
  return [
    mcp(urn, 'assertionInfo', { type: 'DATASET', datasetAssertion }),
    mcp(urn, 'assertionRunEvent', { ...run, result }),
  ];
}

/** What a warehouse's connector says of a table. */
export function tableProposals() {
  const schema = schemaOf(TABLE, { id: 'bigint', email: 'text', person_id: 'bigint' });
  schema.aspect.json.foreignKeys = [
    {
      name: 'visits_person',
      sourceFields: [columnUrn(TABLE, 'person_id')],
      foreignDataset: PEOPLE,
      foreignFields: [columnUrn(PEOPLE, 'id')],
    },
  ];
  const definition = {
    qualifiedName: 'security',
    displayName: 'Security',
    valueType: 'urn:li:dataType:datahub.string',
    entityTypes: ['urn:li:entityType:datahub.schemaField'],
  };
  const email = columnUrn(TABLE, 'EMAIL');
  const fieldProfiles = [{ fieldPath: 'id', median: '617.5', sampleValues: ['11', '12'] }];
  return [
    mcp(SECURITY, 'propertyDefinition', definition),
    mcp('urn:li:tag:t-17', 'tagProperties', { name: 'Confidential' }),
    mcp(PEOPLE, 'datasetProperties', { name: 'people' }),
    schemaOf(PEOPLE, { id: 'bigint' }),
    mcp(TABLE, 'datasetProperties', { name: 'visits' }),
    schema,
    tagsOf(TABLE, 'gold'),
    tagsOf(email, 't-17'),
    mcp(email, 'documentation', { documentations: [{ documentation: 'Never export this.' }] }),
    mcp(email, 'structuredProperties', { properties: [{ propertyUrn: SECURITY, values: [{ string: 'pii' }] }] }),
    profileOf(TABLE, MARCH_2, { rowCount: 1234, fieldProfiles }),
  ];
}

/** What dbt says of the model that builds it. */
export function modelProposals() {
  const schema = schemaOf(MODEL, { ID: 'int', EMAIL: 'varchar' });
  schema.aspect.json.fields[1].description = 'Where receipts go.';
  return [
    mcp(MODEL, 'datasetProperties', { name: 'visits', description: 'One row for each visit.' }),
    mcp(MODEL, 'viewProperties', { materialized: true, viewLogic: 'select * from raw_visits', viewLanguage: 'SQL' }),
    mcp(MODEL, 'siblings', { siblings: [TABLE], primary: false }),
    schema,
    tagsOf(MODEL, 'gold', 'nightly'),
    ownerOf(MODEL, 'analyst'),
    ...checkOf(TEST, MODEL, { type: 'FAILURE', actualAggValue: 0.00042 }),
  ];
}
