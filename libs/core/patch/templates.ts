import type { JsonObject } from '#base/json';

/** Who patches, and when. It fills the audit stamps that an aspect requires and a patch leaves out. */
export interface Stamp {
  readonly time: number;
  readonly actor: string;
}

/**
 * How a path addresses the items of an array: by these fields (`a␟b` is the nested field `a.b`), by their own text if
 * the list is empty, or as the edges of column lineage.
 */
export type ArrayKeys = readonly string[] | 'columnLineage';

export interface Template {
  /** By the field names that lead to the array, joined with `/`. */
  readonly keys?: Readonly<Record<string, ArrayKeys>>;
  /** What an absent aspect starts from, beside the arrays and audit stamps that its schema requires. */
  readonly initial?: (stamp: JsonObject) => JsonObject;
  /** Top-level names that DataHub's patch builders send in place of the real ones. */
  readonly aliases?: ReadonlyMap<string, string>;
}

const SELF: ArrayKeys = [];
const EDGE: ArrayKeys = ['destinationUrn'];

function columnKeys(array: string): Record<string, ArrayKeys> {
  return { [array]: ['fieldPath'], [`${array}/globalTags/tags`]: ['tag'], [`${array}/glossaryTerms/terms`]: ['urn'] };
}

function emptyArrays(...names: string[]): JsonObject {
  return Object.fromEntries(names.map((name) => [name, []]));
}

function untitled(stamp: JsonObject): JsonObject {
  return { title: '', description: '', lastModified: { created: stamp, lastModified: stamp } };
}

/**
 * The conventions of DataHub's plain patches, which name no keys themselves. An aspect that is not listed needs none:
 * its maps and records are addressed by name, and its string arrays by value.
 */
const TEMPLATES: Readonly<Record<string, Template>> = {
  ownership: { keys: { owners: ['owner', 'type'] }, initial: (stamp) => ({ lastModified: stamp }) },
  globalTags: { keys: { tags: ['tag'] } },
  glossaryTerms: { keys: { terms: ['urn'] } },
  domains: { keys: { domains: SELF } },
  structuredProperties: { keys: { properties: ['propertyUrn'] } },
  documentation: { keys: { documentations: ['attribution␟source'] } },
  institutionalMemory: { keys: { elements: ['url'] } },
  siblings: { keys: { siblings: SELF }, initial: () => ({ primary: false }) },
  status: { initial: () => ({ removed: false }) },
  datasetProperties: { keys: { tags: SELF }, initial: () => ({ tags: [], customProperties: {} }) },
  schemaMetadata: { keys: columnKeys('fields'), aliases: new Map([['schemaFieldInfo', 'fields']]) },
  editableSchemaMetadata: {
    keys: columnKeys('editableSchemaFieldInfo'),
    initial: (stamp) => ({ created: stamp, lastModified: stamp }),
  },
  upstreamLineage: {
    keys: { upstreams: ['dataset'], fineGrainedLineages: 'columnLineage' },
    initial: () => emptyArrays('upstreams', 'fineGrainedLineages'),
  },
  dataJobInputOutput: {
    keys: {
      inputDatajobEdges: EDGE,
      inputDatasetEdges: EDGE,
      outputDatasetEdges: EDGE,
      inputDatasetFields: SELF,
      outputDatasetFields: SELF,
      fineGrainedLineages: 'columnLineage',
    },
    initial: () => ({
      ...emptyArrays('inputDatajobs', 'inputDatajobEdges', 'inputDatasetEdges', 'outputDatasetEdges'),
      ...emptyArrays('inputDatasetFields', 'outputDatasetFields', 'fineGrainedLineages'),
    }),
  },
  chartInfo: {
    keys: { inputEdges: EDGE, inputs: SELF },
    initial: (stamp) => ({ ...untitled(stamp), ...emptyArrays('inputEdges', 'inputs') }),
  },
  dashboardInfo: {
    keys: { chartEdges: EDGE, datasetEdges: EDGE, dashboards: EDGE, charts: SELF, datasets: SELF },
    initial: (stamp) => ({
      ...untitled(stamp),
      ...emptyArrays('chartEdges', 'datasetEdges', 'dashboards', 'charts', 'datasets'),
    }),
  },
  apiSignature: { keys: { inputDatasetEdges: EDGE, outputDatasetEdges: EDGE } },
  dataProductProperties: { keys: { assets: EDGE }, initial: () => ({ assets: [] }) },
  formInfo: {
    keys: { prompts: ['id'], 'actors/users': SELF, 'actors/groups': SELF },
    initial: () => ({ name: '', prompts: [] }),
  },
  propertyDefinition: {
    keys: { entityTypes: SELF, allowedPlatforms: SELF, allowedValues: ['value'] },
    initial: () => ({ qualifiedName: '', valueType: 'urn:li:dataType:datahub.string' }),
  },
  dataFlowInfo: { initial: () => ({ customProperties: {} }) },
  dataJobInfo: { initial: () => ({ customProperties: {} }) },
};

export function templateOf(aspectName: string): Template {
  return (Object.hasOwn(TEMPLATES, aspectName) ? TEMPLATES[aspectName] : undefined) ?? {};
}

export function keysOf({ keys = {} }: Template, fields: readonly string[]): ArrayKeys | undefined {
  const name = fields.join('/');
  return Object.hasOwn(keys, name) ? keys[name] : undefined;
}

/** The fields by which a plain patch addresses the records of an array, if it has any. */
export function patchKeysOf(aspectName: string, fields: readonly string[]): readonly string[] | undefined {
  const keys = keysOf(templateOf(aspectName), fields);
  return keys === 'columnLineage' || keys?.length === 0 ? undefined : keys;
}
