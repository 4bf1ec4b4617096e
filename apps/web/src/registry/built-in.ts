import { Brain, CircleCheck, Columns3, Database, FileText, Package, Play, SquareCode } from 'lucide-react';
import { partsOf } from '#urn';
import { guessName } from '../ui/names.js';
import { chart, container, dashboard, dataFlow, dataJob, dataset, mappedFrom } from './assets.js';
import { druidTable } from './druid-table.js';
import { EntityRegistry } from './entity-registry.js';
import { entryFromSchema, mapByConvention } from './from-schema.js';
import { corpGroup, corpuser } from './people.js';
import { domain, glossaryNode, glossaryTerm, tag } from './vocabulary.js';

export const builtInRegistry = new EntityRegistry(entryFromSchema)
  .register('dataset', dataset)
  .register('container', container)
  .register('chart', chart)
  .register('dashboard', dashboard)
  .register('dataJob', dataJob)
  .register('dataFlow', dataFlow)
  .register('corpuser', corpuser)
  .register('corpGroup', corpGroup)
  .register('tag', tag)
  .register('glossaryTerm', glossaryTerm)
  .register('glossaryNode', glossaryNode)
  .register('domain', domain)
  .register('druidTable', druidTable)
  .register('mlModel', { icon: Brain, ...mappedFrom('mlModelProperties', 'editableMlModelProperties') })
  .register('schemaField', {
    label: 'Column',
    plural: 'Columns',
    icon: Columns3,
    map: (data) => ({ ...mapByConvention(data), name: guessName(data.urn), path: partsOf(data.urn).slice(0, 1) }),
  })
  .register('assertion', {
    icon: CircleCheck,
    map(data) {
      const view = mapByConvention(data);
      return { ...view, name: view.description ?? view.name };
    },
  })
  .register('dataPlatform', { label: 'Platform', plural: 'Platforms', icon: Database })
  .register('dataProcessInstance', { label: 'Job run', plural: 'Job runs', icon: Play })
  .register('dataProduct', { icon: Package })
  .register('document', { icon: FileText })
  .register('query', { icon: SquareCode });
