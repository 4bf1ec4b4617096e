import { LIMITS } from '#base/errors';
import { memberOf, type Json } from '#base/json';
import { decodeUrnPart, entityTypeOf } from '#base/urn';
import type { EntitySpec } from '#model/registry';
import { MAX_PAGE_SIZE } from '#core/api';
import { descriptionAspectOf, descriptionFieldOf, describingAspects, isEditable } from '#core/profile';
import type { DraftField } from '../draft.js';
import { FILTERED_POINT_ARGS, pointsOf, type PointArgs } from '../points.js';
import type { EntityRef, Reads } from '../reads.js';
import { field, inAspect, refer, type Layer } from './layer.js';

/** For each kind of parent, where an entity of each type names its own. */
const CONTAINER = ['container', 'container'];
const PARENTS: Readonly<Record<string, readonly string[]>> = {
  domain: ['domainProperties', 'parentDomain'],
  glossaryTerm: ['glossaryTermInfo', 'parentNode'],
  glossaryNode: ['glossaryNodeInfo', 'parentNode'],
  document: ['documentInfo', 'parentDocument', 'document'],
};

/** DataHub's fields of entities that repeat or follow what an aspect stores. */
export const entities: Layer = {
  types: `
    "Nearest first."
    type ParentContainersResult { count: Int, containers: [Container] }
    type ParentDomainsResult { count: Int, domains: [Entity] }
    type ParentNodesResult { count: Int, nodes: [GlossaryNode] }
    type ParentDocumentsResult { count: Int, documents: [Document] }
    type ApplicationAssociation { application: Application, associatedUrn: String }
    type AuthenticatedUser { corpUser: CorpUser }
    "Cadastre has no saved views, so nobody has a default one."
    type GlobalViewsSettings { defaultView: String }
    type CorpUserSettings { views: CorpUserViewsSettings }
    type CorpUserViewsSettings { defaultView: Entity }
    "Its fields are dotted paths into a point."
    input FilterInput { and: [FacetFilterInput!]! }
  `,
  entityFields(entity) {
    const having = (aspectName: string, own: DraftField): DraftField | undefined =>
      entity.aspects.has(aspectName) ? own : undefined;
    const described = descriptionAspectOf(entity);
    const editable = described && isEditable(described) ? described : undefined;
    return {
      editableProperties: editable,
      editableInfo: editable,
      description: described
        ? field('String', (ref: EntityRef, _args, reads) => descriptionOf(entity, ref, reads))
        : undefined,
      browsePathV2: 'browsePathsV2',
      parentContainers: having('container', parents('ParentContainersResult', 'containers', CONTAINER)),
      dataPlatformInstance: having(
        'dataPlatformInstance',
        inAspect('DataPlatformInstance', 'dataPlatformInstance.instance', refer),
      ),
      application: having(
        'applications',
        field(
          'ApplicationAssociation',
          async (ref: EntityRef, _args, reads) => (await applicationsOf(ref, reads))?.[0],
        ),
      ),
      applications: having(
        'applications',
        field('[ApplicationAssociation]', (ref: EntityRef, _args, reads) => applicationsOf(ref, reads)),
      ),
    };
  },
  fields: {
    Query: {
      me: field('AuthenticatedUser', (_root, _args, { principal }) => ({ corpUser: refer(principal.actor) })),
      globalViewsSettings: field('GlobalViewsSettings', () => ({})),
      entityExists: field(
        'Boolean',
        async (_root, { urn }: EntityRef, reads) =>
          (await reads.summary(await reads.locateReadable(urn))) !== undefined,
        'urn: String!',
      ),
    },
    Dataset: {
      datasetProfiles: points('DatasetProfile', 'datasetProfile'),
      operations: points('Operation', 'operation'),
      fineGrainedLineages: inAspect('[FineGrainedLineage]', 'upstreamLineage.fineGrainedLineages'),
      externalUrl: inAspect('String', 'datasetProperties.externalUrl'),
    },
    Chart: { tool: 'dashboardTool', query: 'chartQuery' },
    Dashboard: { tool: 'dashboardTool' },
    DataJob: { inputOutput: 'dataJobInputOutput' },
    DataProcessInstance: {
      name: inAspect('String', 'dataProcessInstanceProperties.name'),
      created: inAspect('AuditStamp', 'dataProcessInstanceProperties.created'),
      externalUrl: inAspect('String', 'dataProcessInstanceProperties.externalUrl'),
      parentTemplate: inAspect('Entity', 'dataProcessInstanceRelationships.parentTemplate', refer),
      state: 'dataProcessInstanceRunEvent',
    },
    DataPlatformInstance: { instanceId: 'instance' },
    QueryEntity: { subjects: inAspect('[QuerySubject]', 'querySubjects.subjects') },
    CorpUser: { settings: field('CorpUserSettings', () => null) },
    Tag: { properties: namedByKey('TagProperties', 'tagProperties') },
    GlossaryTerm: {
      properties: namedByKey('GlossaryTermInfo', 'glossaryTermInfo'),
      hierarchicalName: 'name',
      parentNodes: parents('ParentNodesResult', 'nodes'),
    },
    GlossaryNode: { parentNodes: parents('ParentNodesResult', 'nodes') },
    Domain: { parentDomains: parents('ParentDomainsResult', 'domains') },
    Document: { parentDocuments: parents('ParentDocumentsResult', 'documents'), settings: 'documentSettings' },
    MLFeature: {
      featureProperties: 'properties',
      dataType: inAspect('MLFeatureDataType', 'mlFeatureProperties.dataType'),
    },
    MLPrimaryKey: {
      primaryKeyProperties: 'properties',
      dataType: inAspect('MLFeatureDataType', 'mlPrimaryKeyProperties.dataType'),
    },
    MLFeatureTable: { featureTableProperties: 'properties' },
  },
};

function points(type: string, aspectName: string): DraftField {
  const resolve = (entity: EntityRef, args: PointArgs, reads: Reads): unknown =>
    pointsOf(entity, aspectName, { ...args, limit: args.limit ?? MAX_PAGE_SIZE }, reads);
  return field(`[${type}]`, resolve, FILTERED_POINT_ARGS);
}

/** Connectors assign tags and terms that they never define, and DataHub's agent server leaves out one that has no name. */
function namedByKey(type: string, aspectName: string): DraftField {
  return field(type, async (entity: EntityRef, _args, reads) => {
    const name = reads.key(entity)?.name;
    return { name: typeof name === 'string' ? decodeUrnPart(name) : null, ...(await reads.value(entity, aspectName)) };
  });
}

/** What a person wrote, or else the source. */
async function descriptionOf(
  { name, aspects }: EntitySpec,
  entity: EntityRef,
  reads: Reads,
): Promise<Json | undefined> {
  const candidates = describingAspects(name, [...aspects.keys()]).sort(
    (a, b) => Number(isEditable(b)) - Number(isEditable(a)),
  );
  const texts = await Promise.all(
    candidates.map(async (each) => memberOf(await reads.value(entity, each), descriptionFieldOf(each))),
  );
  return texts.find((text) => typeof text === 'string' && text !== '');
}

async function applicationsOf(entity: EntityRef, reads: Reads): Promise<object[] | undefined> {
  const value = await reads.value<{ applications: string[] }>(entity, 'applications');
  return value?.applications.map((urn) => ({ application: refer(urn), associatedUrn: entity.urn }));
}

function parents(type: string, listName: string, where?: readonly string[]): DraftField {
  return field(type, async (entity: EntityRef, _args, reads) => {
    const found: EntityRef[] = [];
    for (let child = entity; found.length < LIMITS.hierarchyDepth;) {
      const [aspectName = '', ...path] = where ?? PARENTS[entityTypeOf(child.urn)] ?? [];
      const urn = path.reduce<Json | undefined>(memberOf, await reads.value(child, aspectName));
      if (typeof urn !== 'string' || found.some((parent) => parent.urn === urn)) break;
      found.push((child = refer(urn)));
    }
    return { count: found.length, [listName]: found };
  });
}
