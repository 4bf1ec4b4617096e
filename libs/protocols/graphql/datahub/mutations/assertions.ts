import { createHash, randomUUID } from 'node:crypto';
import { Failure } from '#base/errors';
import type { JsonObject } from '#base/json';
import { encodeUrnPart, formatUrn } from '#base/urn';
import { MAX_PAGE_SIZE } from '#core/api';
import { columnUrn } from '#core/indexing';
import type { Unset } from '../../inputs.js';
import type { EntityRef } from '../../reads.js';
import { asserteeOf, CONTRACT_PARTS, contractOf } from '../assertions.js';
import type { Layer } from '../layer.js';
import { mapOf, mutation, type Edit, type Entries, type Step } from './edit.js';

type CustomInput = {
  entityUrn: string;
  type: string;
  description: string;
  platform: Unset<{ urn: string; name: string }>;
} & Unset<{
  fieldPath: string;
  fieldPaths: string[];
  externalUrl: string;
  nativeParameters: Entries;
}>;

type ResultInput = { type: string } & Unset<{
  timestampMillis: number;
  properties: Entries;
  externalUrl: string;
  severity: string;
  error: { type: string; message: string };
}>;

type ContractInput = Unset<
  { entityUrn: string; id: string; state: string } & Record<(typeof CONTRACT_PARTS)[number], { assertionUrn: string }[]>
>;

interface Upsert<Input> {
  readonly urn?: string | null;
  readonly input: Input;
}

export const assertions: Layer = {
  types: `
    input PlatformInput { urn: String, name: String }
    input AssertionStdParameterInput { value: String!, type: AssertionStdParameterType! }
    input AssertionStdParametersInput { value: AssertionStdParameterInput, minValue: AssertionStdParameterInput, maxValue: AssertionStdParameterInput }
    input UpsertCustomAssertionInput {
      entityUrn: String!, type: String!, description: String!, platform: PlatformInput!, fieldPath: String, fieldPaths: [String!]
      externalUrl: String, logic: String, scope: DatasetAssertionScope, aggregation: AssertionStdAggregation
      operator: AssertionStdOperator, parameters: AssertionStdParametersInput, nativeType: String, nativeParameters: [StringMapEntryInput!]
    }
    input AssertionResultErrorInput { type: AssertionResultErrorType!, message: String! }
    input AssertionResultInput {
      type: AssertionResultType!, timestampMillis: Long, properties: [StringMapEntryInput!], externalUrl: String
      error: AssertionResultErrorInput, severity: AssertionResultSeverity
    }
    input FreshnessContractInput { assertionUrn: String! }
    input SchemaContractInput { assertionUrn: String! }
    input DataQualityContractInput { assertionUrn: String! }
    "Replaces all of the contract's assertions."
    input UpsertDataContractInput {
      "Needed unless the contract exists and its URN is given." entityUrn: String
      id: String, state: DataContractState
      freshness: [FreshnessContractInput!], schema: [SchemaContractInput!], dataQuality: [DataQualityContractInput!]
    }
  `,
  fields: {
    Mutation: {
      upsertCustomAssertion: mutation('Assertion', 'urn: String, input: UpsertCustomAssertionInput!', upsertCustom),
      reportAssertionResult: mutation('Boolean', 'urn: String!, result: AssertionResultInput!', report),
      deleteAssertion: mutation('Boolean', 'urn: String!', deleteWithPromises),
      upsertDataContract: mutation('DataContract', 'urn: String, input: UpsertDataContractInput!', upsertContract),
    },
  },
};

async function upsertCustom({ urn: given, input }: Upsert<CustomInput>, edit: Edit): Promise<EntityRef> {
  const { entityUrn, description, platform, fieldPath, fieldPaths, externalUrl, nativeParameters, ...same } = input;
  const { urn } = edit.locate(given ?? formatUrn('assertion', [randomUUID()]), 'assertion');
  const entity = edit.target(entityUrn, 'dataset');
  const before = await edit.current<{ type: string; source?: object }>(urn, 'assertionInfo');
  if (before && before.type !== 'CUSTOM')
    throw new Failure('conflict', `${urn} is a ${before.type} assertion, not a custom one`);

  const columns = [...new Set([fieldPath ?? [], fieldPaths ?? []].flat())].map((path) => columnUrn(entity, path));
  const fields = columns.length > 0 ? columns : undefined;
  edit.set(urn, 'assertionInfo', {
    type: 'CUSTOM',
    description,
    entityUrn: entity,
    customAssertion: { ...same, entity, field: columns[0], fields, nativeParameters: mapOf(nativeParameters) },
    source: before?.source ? undefined : { type: 'EXTERNAL', created: edit.stamp },
    lastUpdated: edit.stamp,
  });
  edit.patch(urn, 'assertionInfo', [[['externalUrl'], externalUrl]]);
  edit.put(urn, 'dataPlatformInstance', { platform: platformOf(platform, edit) });
  if ((await edit.current(urn, 'status'))?.removed) edit.set(urn, 'status', { removed: false });
  return { urn };
}

function platformOf({ urn, name }: CustomInput['platform'], edit: Edit): string {
  if (!urn && !name) throw new Failure('invalid', 'platform: give its urn or its name');
  return edit.locate(urn || formatUrn('dataPlatform', [encodeUrnPart(name ?? '')]), 'dataPlatform').urn;
}

async function report({ urn: given, result }: { urn: string; result: ResultInput }, edit: Edit): Promise<void> {
  const { timestampMillis: time, properties, error, ...same } = result;
  const urn = edit.target(given, 'assertion');
  const asserteeUrn = asserteeOf((await edit.current(urn, 'assertionInfo')) ?? {});
  if (!asserteeUrn) throw new Failure('notFound', `${urn} does not exist, or names nothing that it checks`);
  const timestampMillis = time ?? edit.stamp.time;
  edit.put(urn, 'assertionRunEvent', {
    timestampMillis,
    runId: String(timestampMillis),
    assertionUrn: urn,
    asserteeUrn,
    status: 'COMPLETE',
    result: {
      ...same,
      nativeResults: mapOf(properties),
      error: error && { type: error.type, properties: { message: error.message } },
    },
  });
}

/** No contract goes on promising it. */
async function deleteWithPromises({ urn: given }: EntityRef, edit: Edit): Promise<void> {
  const urn = edit.target(given, 'assertion');
  const query = {
    urn,
    direction: 'incoming',
    entityTypes: ['dataContract'],
    includeRemoved: true,
    start: 0,
    count: MAX_PAGE_SIZE,
  } as const;
  const { edges } = await edit.reads.query(({ graph }) => graph.relationships(query, edit.reads.principal));
  edit.delete(urn);
  for (const { source } of edges)
    edit.patch(
      source,
      'dataContractProperties',
      CONTRACT_PARTS.map((part): Step => [[part, urn]]),
    );
}

async function upsertContract({ urn: given, input }: Upsert<ContractInput>, edit: Edit): Promise<EntityRef> {
  const named = given && edit.locate(given, 'dataContract').urn;
  const entityUrn =
    input.entityUrn ?? (named && (await edit.current<{ entity: string }>(named, 'dataContractProperties'))?.entity);
  if (!entityUrn) throw new Failure('invalid', 'entityUrn: a new contract needs one');
  const entity = edit.target(entityUrn, 'dataset');
  const standing = (await contractOf({ urn: entity }, edit.reads))?.urn;
  // Two callers who make a dataset's first contract at once make the same one.
  const id = input.id ?? createHash('md5').update(JSON.stringify({ entity })).digest('hex');
  const urn = named || (input.id == null && standing) || formatUrn('dataContract', [encodeUrnPart(id)]);
  if (standing && standing !== urn) throw new Failure('conflict', `${entity} has a contract already: ${standing}`);
  const holder = (await edit.reads.value<{ entity: string }>({ urn }, 'dataContractProperties'))?.entity;
  if (holder && holder !== entity) throw new Failure('conflict', `${urn} is the contract of another dataset`);

  const value: JsonObject = { entity };
  for (const part of CONTRACT_PARTS) {
    const urns = await edit.existing(input[part]?.map(({ assertionUrn }) => assertionUrn) ?? [], 'assertion');
    if (input[part]) value[part] = urns.map((assertion) => ({ assertion }));
  }
  edit.put(urn, 'dataContractProperties', value);
  edit.set(urn, 'dataContractStatus', { state: input.state ?? (standing ? undefined : 'ACTIVE') });
  if (!standing) edit.set(urn, 'status', { removed: false });
  return { urn };
}
