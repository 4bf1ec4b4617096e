import {
  Boxes,
  Brain,
  Columns3,
  Database,
  FileText,
  KeyRound,
  Layers,
  NotebookText,
  Package,
  Play,
  Sheet,
  Variable,
} from 'lucide-react';
import type { JsonObject } from '#base/json';
import { partsOf } from '#base/urn';
import type { EntityData } from '../api/entities.js';
import { profileWith } from '../profile/profile.js';
import { aspectsTab, lineageTab, matchingTab, overviewTab, propertiesTab } from '../profile/tabs.js';
import { guessName, splitName } from '../ui/names.js';
import { assertion, query } from './activity.js';
import { chart, container, dashboard, dataFlow, dataJob, dataset, mappedFrom } from './assets.js';
import { druidTable } from './druid-table.js';
import { EntityRegistry } from './entity-registry.js';
import type { EntityView } from './entity-view.js';
import { entryFromSchema, mapByConvention } from './from-schema.js';
import { corpGroup, corpuser } from './people.js';
import { textIn } from './shared-mapping.js';
import { domain, glossaryNode, glossaryTerm, structuredProperty, tag } from './vocabulary.js';

export const builtInRegistry = new EntityRegistry(entryFromSchema)
  .register('dataset', dataset)
  .register('container', container)
  .register('chart', chart)
  .register('dashboard', dashboard)
  .register('dataJob', dataJob)
  .register('dataFlow', dataFlow)
  .register('corpuser', corpuser)
  .register('corpGroup', corpGroup)
  .register('tag', { ...tag, curated: true })
  .register('glossaryTerm', { ...glossaryTerm, curated: true })
  .register('glossaryNode', { ...glossaryNode, curated: true })
  .register('domain', { ...domain, curated: true })
  .register('druidTable', druidTable)
  .register('mlModel', { icon: Brain, ...mappedFrom('mlModelProperties', 'editableMlModelProperties') })
  .register('schemaField', {
    label: 'Column',
    plural: 'Columns',
    icon: Columns3,
    Profile: profileWith(overviewTab, lineageTab, aspectsTab),
    map: (data) => ({ ...mapByConvention(data), name: guessName(data.urn), path: partsOf(data.urn).slice(0, 1) }),
  })
  .register('assertion', assertion)
  .register('query', query)
  .register('dataPlatform', {
    label: 'Platform',
    plural: 'Platforms',
    icon: Database,
    Profile: profileWith(matchingTab('Assets', 'platform'), aspectsTab),
  })
  .register('dataProcessInstance', { label: 'Job run', plural: 'Job runs', icon: Play })
  .register('dataProduct', {
    icon: Package,
    curated: true,
    Profile: profileWith(matchingTab('Assets', 'dataProduct'), propertiesTab, aspectsTab),
  })
  .register('document', { icon: FileText })
  .register('mlFeature', { icon: Variable })
  .register('mlFeatureTable', { icon: Sheet })
  .register('mlModelGroup', { icon: Boxes })
  .register('mlPrimaryKey', { icon: KeyRound })
  .register('notebook', { icon: NotebookText })
  .register('platformResource', {
    map: (data) =>
      namedBy(
        data,
        'platformResourceInfo',
        ({ primaryKey, resourceType }) => textIn(primaryKey) ?? textIn(resourceType),
      ),
  })
  .register('structuredProperty', structuredProperty)
  .register('versionSet', {
    icon: Layers,
    map: (data) =>
      namedBy(
        data,
        'versionSetProperties',
        ({ latest }) => textIn(latest) && `Versions of ${splitName(guessName(textIn(latest) ?? '')).own}`,
      ),
  });

/** For a type whose key is a generated id and which has no name. */
function namedBy(data: EntityData, aspectName: string, nameIn: (value: JsonObject) => string | undefined): EntityView {
  const view = mapByConvention(data);
  return { ...view, name: nameIn(view.aspects.get(aspectName) ?? {}) ?? view.name };
}
