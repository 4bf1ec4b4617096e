import { TableProperties } from 'lucide-react';
import { lazy } from 'react';
import { partsOf } from '#base/urn';
import { profileWith } from '../profile/profile.js';
import { aspectsTab, lineageTab } from '../profile/tabs.js';
import { describeTable } from '../tables/actions.js';
import { words } from '../ui/names.js';
import type { EntityEntry } from './entity-registry.js';
import { mapShared, SHARED_ASPECTS, textIn } from './shared-mapping.js';

const TableEditor = lazy(() => import('../tables/table-editor.js'));

export const druidTable: Partial<EntityEntry> = {
  icon: TableProperties,
  Profile: profileWith({ id: 'table', label: 'Table', Panel: TableEditor, showsPast: true }, lineageTab, aspectsTab),
  previewAspects: [...SHARED_ASPECTS, 'druidTableSpec'],
  writeDescription: describeTable,
  CreateForm: lazy(() => import('../tables/create-table.js')),
  deletable: true,
  map(data) {
    const view = mapShared(data);
    const spec = view.aspects.get('druidTableSpec');
    return {
      ...view,
      // From the same read as the `updateTime` that guards an edit of it.
      description: textIn(spec?.description),
      descriptionField: spec && { aspectName: 'druidTableSpec', field: 'description' },
      facts: {
        Schema: partsOf(data.urn)[0],
        'Table type': words(textIn(spec?.type) ?? ''),
        Dataset: textIn(spec?.dataset),
      },
    };
  },
};
