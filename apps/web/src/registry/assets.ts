import { ChartColumn, Cog, Folder, LayoutDashboard, Table2, Workflow } from 'lucide-react';
import { partsOf } from '#base/urn';
import type { EntityData } from '../api/entities.js';
import { profileWith } from '../profile/profile.js';
import {
  aspectsTab,
  assertionsTab,
  codeTab,
  jobRunsTab,
  lineageTab,
  matchingTab,
  propertiesTab,
  relatedTab,
  schemaTab,
  statsTab,
} from '../profile/tabs.js';
import { words } from '../ui/names.js';
import type { EntityEntry } from './entity-registry.js';
import type { EntityView } from './entity-view.js';
import { aspectsIn, codeOf, mapWithMain, SHARED_ASPECTS } from './shared-mapping.js';

interface AssetAspects {
  readonly datasetProperties?: { qualifiedName?: string; lastModified?: { time?: number } };
  readonly viewProperties?: { viewLogic?: string; formattedViewLogic?: string; viewLanguage?: string };
  readonly chartInfo?: { type?: string; chartUrl?: string };
  readonly chartQuery?: { rawQuery?: string; type?: string };
  readonly dashboardInfo?: { dashboardUrl?: string };
  readonly dataFlowInfo?: { project?: string };
  readonly dataTransformLogic?: { transforms?: { queryStatement?: { value?: string; language?: string } }[] };
}

type Refine = (view: EntityView, aspects: AssetAspects) => Partial<EntityView>;

/** The mapping of a type that has a main aspect and an editable one, and what its preview needs. */
export function mappedFrom(
  main: string,
  editable: string,
  refine?: Refine,
): Pick<EntityEntry, 'map' | 'previewAspects'> {
  return {
    previewAspects: [...SHARED_ASPECTS, main, editable],
    map: (data: EntityData) => {
      const view = mapWithMain(data, main, editable);
      return { ...view, ...refine?.(view, aspectsIn<AssetAspects>(data)) };
    },
  };
}

export const dataset: Partial<EntityEntry> = {
  icon: Table2,
  Profile: profileWith(
    schemaTab,
    lineageTab,
    codeTab,
    matchingTab('Queries', 'entities', { type: 'query', empty: 'No queries are known to use it' }),
    statsTab,
    assertionsTab,
    propertiesTab,
    aspectsTab,
  ),
  ...mappedFrom('datasetProperties', 'editableDatasetProperties', ({ urn, name }, aspects) => {
    const [, keyName, environment] = partsOf(urn);
    const view = aspects.viewProperties;
    return {
      subtitle: [aspects.datasetProperties?.qualifiedName, keyName].find((each) => each && each !== name),
      facts: { Environment: environment },
      lastModified: aspects.datasetProperties?.lastModified?.time,
      code: codeOf(view?.formattedViewLogic ?? view?.viewLogic, view?.viewLanguage),
    };
  }),
};

export const container: Partial<EntityEntry> = {
  icon: Folder,
  Profile: profileWith(matchingTab('Contents', 'container', { empty: 'Nothing is in it' }), propertiesTab, aspectsTab),
  ...mappedFrom('containerProperties', 'editableContainerProperties'),
};

export const chart: Partial<EntityEntry> = {
  icon: ChartColumn,
  Profile: profileWith(
    relatedTab('Sources', { types: ['Consumes'], direction: 'OUTGOING' }),
    lineageTab,
    { ...schemaTab, label: 'Fields', applies: ({ columns }) => Boolean(columns?.length) },
    relatedTab('Dashboards', { types: ['Contains'], direction: 'INCOMING' }),
    codeTab,
    statsTab,
    propertiesTab,
    aspectsTab,
  ),
  ...mappedFrom('chartInfo', 'editableChartProperties', (view, { chartInfo, chartQuery }) => ({
    externalUrl: view.externalUrl ?? chartInfo?.chartUrl,
    facts: { 'Chart type': chartInfo?.type && words(chartInfo.type) },
    code: codeOf(chartQuery?.rawQuery, chartQuery?.type),
  })),
};

export const dashboard: Partial<EntityEntry> = {
  icon: LayoutDashboard,
  Profile: profileWith(
    relatedTab('Charts', { types: ['Contains'], direction: 'OUTGOING' }),
    lineageTab,
    statsTab,
    propertiesTab,
    aspectsTab,
  ),
  ...mappedFrom('dashboardInfo', 'editableDashboardProperties', (view, { dashboardInfo }) => ({
    externalUrl: view.externalUrl ?? dashboardInfo?.dashboardUrl,
  })),
};

export const dataJob: Partial<EntityEntry> = {
  label: 'Job',
  plural: 'Jobs',
  icon: Cog,
  Profile: profileWith(
    relatedTab(
      'Inputs and outputs',
      { types: ['Consumes', 'Produces'], direction: 'OUTGOING' },
      { empty: 'No inputs or outputs are known', byType: true },
    ),
    lineageTab,
    codeTab,
    jobRunsTab,
    propertiesTab,
    aspectsTab,
  ),
  ...mappedFrom('dataJobInfo', 'editableDataJobProperties', ({ urn }, { dataTransformLogic }) => {
    const statements = dataTransformLogic?.transforms?.flatMap(({ queryStatement }) => queryStatement ?? []) ?? [];
    return {
      path: partsOf(urn).slice(0, 1),
      code: codeOf(statements.map(({ value }) => value).join('\n\n'), statements[0]?.language),
    };
  }),
};

export const dataFlow: Partial<EntityEntry> = {
  label: 'Pipeline',
  plural: 'Pipelines',
  icon: Workflow,
  Profile: profileWith(
    relatedTab('Jobs', { types: ['IsPartOf'], direction: 'INCOMING' }),
    jobRunsTab,
    propertiesTab,
    aspectsTab,
  ),
  ...mappedFrom('dataFlowInfo', 'editableDataFlowProperties', ({ urn }, { dataFlowInfo }) => ({
    path: [],
    facts: { Cluster: partsOf(urn)[2], Project: dataFlowInfo?.project },
  })),
};
