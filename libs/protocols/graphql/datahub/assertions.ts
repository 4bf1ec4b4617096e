import { memberOf, type JsonObject } from '#base/json';
import { partsOf } from '#base/urn';
import { MAX_PAGE_SIZE } from '#core/api';
import { VERDICTS } from '#core/catalog';
import { COSTS } from '../budget.js';
import { pageOf, type PageInput, type Unset } from '../inputs.js';
import { FILTERED_POINT_ARGS, pointsOf, type PointArgs } from '../points.js';
import type { EntityRef, Reads } from '../reads.js';
import { dataTypeOf } from './columns.js';
import { holderOf } from './holder.js';
import { columnRef, field, inAspect, refer, stored, unlessHidden, type Layer } from './layer.js';
import { PAGE } from './searches.js';

type Contract = Partial<Record<(typeof CONTRACT_PARTS)[number], { assertion: string }[]>>;

interface StoredColumn {
  readonly fieldPath: string;
  readonly nativeDataType: string;
  readonly type: { readonly type: JsonObject };
}

export const CONTRACT_PARTS = ['freshness', 'schema', 'dataQuality'] as const;

const DEFAULT_ASSERTIONS = 200;
const LAST_VERDICT = { limit: 1, filter: { and: [{ field: 'result.type', values: VERDICTS }] } };
const ENTITY_URN = { entityUrn: stored('String', 'entity') };
const COLUMN_REFS = stored('[SchemaFieldRef]', 'fields', (urns: string[]) => urns.map(columnRef));

/** Assertions with their results, and the contracts that are made of them. */
export const assertions: Layer = {
  types: `
    type EntityAssertionsResult { ${PAGE}, assertions: [Assertion] }
    "The counts are of the events given, newest first."
    type AssertionRunEventsResult { total: Int, failed: Int, succeeded: Int, errored: Int, runEvents: [AssertionRunEvent] }
    type SchemaAssertionField { path: String, type: SchemaFieldDataType, nativeType: String }
    "INIT while no assertion fails and some have no result yet, or it has none."
    enum DataContractResultType { PASSING FAILING INIT }
    type DataContractResult { type: DataContractResultType, assertionResults: [DataContractAssertionResult] }
    type DataContractAssertionResult { assertion: Assertion, result: AssertionResult }
  `,
  fields: {
    Dataset: {
      assertions: unlessHidden(
        field('EntityAssertionsResult', assertionsOf, 'start: Int, count: Int, includeSoftDeleted: Boolean'),
      ),
      contract: unlessHidden(field('DataContract', (dataset: EntityRef, _args, reads) => contractOf(dataset, reads))),
    },
    Assertion: {
      runEvents: field('AssertionRunEventsResult', runEventsOf, `status: AssertionRunStatus, ${FILTERED_POINT_ARGS}`),
    },
    AssertionInfo: {
      entityUrn: field('String', asserteeOf),
      customType: stored('String', 'customAssertion.type'),
      note: field('String', async (own: JsonObject, _args, reads, info) =>
        memberOf((await reads.value(holderOf(info) ?? refer(''), 'assertionNote')) ?? own.note, 'content'),
      ),
    },
    DatasetAssertionInfo: { datasetUrn: stored('String', 'dataset'), fields: COLUMN_REFS },
    FreshnessAssertionInfo: ENTITY_URN,
    VolumeAssertionInfo: ENTITY_URN,
    SqlAssertionInfo: ENTITY_URN,
    FieldAssertionInfo: ENTITY_URN,
    SchemaAssertionInfo: {
      ...ENTITY_URN,
      fields: stored('[SchemaAssertionField]', 'schema.fields', (fields: StoredColumn[]) =>
        fields.map(({ fieldPath, type, nativeDataType }) => ({
          path: fieldPath,
          type: dataTypeOf(type.type),
          nativeType: nativeDataType,
        })),
      ),
    },
    CustomAssertionInfo: {
      ...ENTITY_URN,
      field: stored('SchemaFieldRef', 'field', columnRef),
      fields: COLUMN_REFS,
      fieldPath: stored('String', 'field', (urn: string) => partsOf(urn)[1]),
      externalUrl: field('String', async (_own, _args, reads, info) =>
        memberOf(await reads.value(holderOf(info) ?? refer(''), 'assertionInfo'), 'externalUrl'),
      ),
    },
    AssertionRunEvent: { assertionUrn: stored('String', 'assertionUrn'), asserteeUrn: stored('String', 'asserteeUrn') },
    AssertionResultError: { displayMessage: stored('String', 'properties.message') },
    DataContract: {
      status: inAspect('DataContractStatus', 'dataContractStatus'),
      result: field('DataContractResult', (contract: EntityRef, _args, reads) => resultOf(contract, reads)),
    },
    DataContractProperties: ENTITY_URN,
    FreshnessContract: { assertion: stored('Assertion', 'assertion', refer) },
  },
};

/** What an assertion checks. Each kind says so in a record of its own. */
export function asserteeOf(info: JsonObject): string | undefined {
  const kinds = Object.entries(info).filter(([name]) => name.endsWith('Assertion'));
  const named = kinds.map(([, own]) => memberOf(own, 'entity') ?? memberOf(own, 'dataset'));
  return [...named, info.entityUrn].find((urn) => typeof urn === 'string');
}

export async function contractOf({ urn }: EntityRef, reads: Reads): Promise<EntityRef | undefined> {
  const query = { urn, direction: 'incoming', names: ['ContractFor'], start: 0, count: 1 } as const;
  const [edge] = (await reads.query(({ graph }) => graph.relationships(query, reads.principal))).edges;
  return edge && refer(edge.source);
}

async function assertionsOf(
  { urn }: EntityRef,
  args: PageInput & Unset<{ includeSoftDeleted: boolean }>,
  reads: Reads,
): Promise<object> {
  const page = pageOf({ start: args.start, count: args.count ?? DEFAULT_ASSERTIONS });
  const query = {
    urn,
    direction: 'incoming',
    names: ['Asserts'],
    includeRemoved: args.includeSoftDeleted ?? false,
  } as const;
  const { total, edges } = await reads.query(({ graph }) =>
    graph.relationships({ ...query, ...page }, reads.principal),
  );
  return { start: page.start, count: edges.length, total, assertions: edges.map(({ source }) => refer(source)) };
}

/** `status` has one value, which every event has. */
async function runEventsOf(assertion: EntityRef, args: PointArgs, reads: Reads): Promise<object | undefined> {
  const runEvents = await eventsOf(assertion, { ...args, limit: args.limit ?? MAX_PAGE_SIZE }, reads);
  const count = (type: string): number | undefined =>
    runEvents?.filter(({ result }) => memberOf(result, 'type') === type).length;
  return (
    runEvents && {
      total: runEvents.length,
      failed: count('FAILURE'),
      succeeded: count('SUCCESS'),
      errored: count('ERROR'),
      runEvents,
    }
  );
}

function eventsOf(assertion: EntityRef, args: PointArgs, reads: Reads): Promise<JsonObject[] | undefined> {
  return pointsOf(assertion, 'assertionRunEvent', args, reads, COSTS.runEvents);
}

async function resultOf(contract: EntityRef, reads: Reads): Promise<object | undefined> {
  const value = await reads.value<Contract>(contract, 'dataContractProperties');
  if (!value) return undefined;
  const promised = CONTRACT_PARTS.flatMap((part) => value[part] ?? []).map(({ assertion }) => refer(assertion));
  const statuses = await Promise.all(promised.map((assertion) => reads.value(assertion, 'status')));
  const live = promised.filter((_, at) => statuses[at]?.removed !== true);
  const assertionResults = await Promise.all(
    live.map(async (assertion) => ({
      assertion,
      result: (await eventsOf(assertion, LAST_VERDICT, reads))?.[0]?.result,
    })),
  );
  const types = assertionResults.map(({ result }) => memberOf(result, 'type'));
  const fails = types.some((type) => type === 'FAILURE' || type === 'ERROR');
  const passes = types.length > 0 && types.every((type) => type === 'SUCCESS');
  return { type: fails ? 'FAILING' : passes ? 'PASSING' : 'INIT', assertionResults };
}
