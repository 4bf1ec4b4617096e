import { assetOf, COLUMN_TYPE, entityTypeOf } from '#base/urn';
import { holderOf } from './holder.js';
import { ASSOCIATED_URN, field, refer, stored, type Layer } from './layer.js';

interface Owner {
  readonly type: string;
  readonly typeUrn?: string;
}

export const SYSTEM_ROLE = 'urn:li:ownershipType:__system__';

/** The URN of an owner's role, which for one of the built-in roles need not be stored. */
export function roleOf({ type, typeUrn }: Owner): string {
  return typeUrn ?? SYSTEM_ROLE + type.toLowerCase();
}

const DAY = 86_400_000;
const MILLISECONDS: Readonly<Record<string, number>> = {
  SECOND: 1000,
  MINUTE: 60_000,
  HOUR: 3_600_000,
  DAY,
  WEEK: 7 * DAY,
  MONTH: 30 * DAY,
  QUARTER: 90 * DAY,
  YEAR: 365 * DAY,
};
const ACTOR = stored('String', 'actor');
const SELF = (record: object): object => record;
/** DataHub has the stamps of a chart or dashboard side by side, where the model nests them. */
const CHANGE_STAMPS = {
  created: stored('AuditStamp', 'lastModified.created'),
  lastModified: stored('AuditStamp', 'lastModified.lastModified'),
  deleted: stored('AuditStamp', 'lastModified.deleted'),
};
const ML_LINEAGE = { mlModelLineageInfo: field('MLModelLineageInfo', SELF) };

/** DataHub's shapes of stored records. It often gives a URN as text where the generated schema gives the entity. */
export const records: Layer = {
  types: `
    type ResolvedAuditStamp { time: Long, actor: CorpUser }
    type MLModelLineageInfo { trainingJobs: [String], downstreamJobs: [String] }
    extend type DomainAssociation { associatedUrn: String }
  `,
  fields: {
    AuditStamp: { actor: ACTOR },
    TimeStamp: { actor: ACTOR },
    Deprecation: { actorEntity: 'actor', actor: ACTOR },
    Owner: {
      ownershipType: field('OwnershipTypeEntity', (owner: Owner) => refer(roleOf(owner))),
      associatedUrn: ASSOCIATED_URN,
    },
    TagAssociation: { associatedUrn: ASSOCIATED_URN },
    GlossaryTermAssociation: { associatedUrn: ASSOCIATED_URN },
    InstitutionalMemoryMetadata: {
      label: 'description',
      created: 'createStamp',
      updated: 'updateStamp',
      author: stored('CorpUser', 'createStamp.actor', refer),
      actor: stored('Entity', 'createStamp.actor', refer),
      associatedUrn: ASSOCIATED_URN,
    },
    SiblingProperties: { isPrimary: 'primary' },
    BrowsePathEntry: { name: 'id' },
    ViewProperties: { logic: 'viewLogic', formattedLogic: 'formattedViewLogic', language: 'viewLanguage' },
    DatasetProperties: {
      created: stored('Long', 'created.time'),
      createdActor: stored('String', 'created.actor'),
      lastModifiedActor: stored('String', 'lastModified.actor'),
      origin: field('FabricType', (_record, _args, reads, info) => reads.key(holderOf(info) ?? refer(''))?.origin),
    },
    DataProcessInstanceRunResult: { resultType: 'type' },
    ChartInfo: CHANGE_STAMPS,
    DashboardInfo: CHANGE_STAMPS,
    Operation: {
      actor: ACTOR,
      affectedDatasets: stored('[String]', 'affectedDatasets'),
      partition: field(
        'String',
        ({ partitionSpec: spec }: { partitionSpec?: { type?: string; partition?: string } }) =>
          spec?.type === 'FULL_TABLE' ? null : spec?.partition,
      ),
    },
    TimeWindow: {
      durationMillis: stored(
        'Long',
        'length',
        ({ unit, multiple = 1 }: { unit: string; multiple?: number }) => multiple * (MILLISECONDS[unit] ?? 0),
      ),
    },
    CorpGroupInfo: { groups: stored('[String]', 'groups') },
    QueryProperties: { createdOn: stored('ResolvedAuditStamp', 'created', resolvedStamp) },
    QuerySubject: {
      dataset: stored('Dataset', 'entity', (urn: string) =>
        entityTypeOf(assetOf(urn)) === 'dataset' ? refer(assetOf(urn)) : null,
      ),
      schemaField: stored('SchemaFieldEntity', 'entity', (urn: string) =>
        entityTypeOf(urn) === COLUMN_TYPE ? refer(urn) : null,
      ),
    },
    MLModelProperties: {
      version: stored('String', 'version.versionTag'),
      mlFeatures: stored('[String]', 'mlFeatures'),
      ...ML_LINEAGE,
    },
    MLModelGroupProperties: ML_LINEAGE,
  },
};

export function resolvedStamp({ time, actor }: { time: number; actor: string }): object {
  return { time, actor: refer(actor) };
}
