import { lazy, type ComponentType } from 'react';
import type { Relation } from '../api/entities.js';
import type { AspectSchema, ModelSchema } from '../api/model.js';
import { Matching } from '../search/matching.js';
import type { EntityProps } from '../registry/entity-registry.js';
import type { EntityView } from '../registry/entity-view.js';
import { PreviewList } from '../ui/preview.js';
import { AllAspects, Overview, Points } from './aspect-panels.js';
import { viewsOf } from './asset-names.js';
import { RelatedEntities, Relationships } from './list-panels.js';
import { CodePanel, hasCode, hasProperties, Properties } from './text-panels.js';

export interface Tab {
  /** Its name in the URL. */
  readonly id: string;
  readonly label: string;
  readonly Panel: ComponentType<EntityProps>;
  /** Whether to offer it. By default, always. */
  readonly applies?: (entity: EntityView, schemas: readonly AspectSchema[], model?: ModelSchema) => boolean;
  /** Whether it follows the time control. Lists from the search index do not. */
  readonly showsPast?: boolean;
  /** Which of an asset's names it shows, if that is not the user's choice: the one in the address, or all. */
  readonly names?: 'one' | 'all';
  /** Takes the side panel's room too. */
  readonly wide?: boolean;
}

const showsPast = true;
const idOf = (label: string): string => label.toLowerCase().replaceAll(' ', '-');

function tab(label: string, Panel: Tab['Panel'], rest: Partial<Tab> = {}): Tab {
  return { id: idOf(label), label, Panel, showsPast, ...rest };
}

export const schemaTab = tab(
  'Schema',
  lazy(() => import('../schema/schema-table.js')),
);
export const lineageTab = tab(
  'Lineage',
  lazy(() => import('../lineage/lineage-panel.js')),
  { wide: true, names: 'all' },
);
export const statsTab = tab(
  'Stats',
  lazy(() => import('../stats/stats-panel.js')),
);
export const assertionsTab = tab(
  'Assertions',
  lazy(() => import('../stats/assertions-panel.js')),
);
export const resultsTab = tab(
  'Results',
  lazy(() => import('../stats/results-panel.js')),
);
export const jobRunsTab = tab(
  'Job runs',
  lazy(() => import('../stats/job-runs-panel.js')),
  { showsPast: false },
);
export const historyTab = tab(
  'History',
  lazy(() => import('../history/history-panel.js')),
  { names: 'one' },
);
export const codeTab = tab('Definition', CodePanel, { applies: (entity) => viewsOf(entity).some(hasCode) });
export const propertiesTab = tab('Properties', Properties, {
  applies: (entity) => viewsOf(entity).some(hasProperties),
});
export const aspectsTab = tab('Aspects', AllAspects, { names: 'one' });
export const overviewTab = tab('Overview', Overview);
export const pointsTab = tab('Timeseries', Points, {
  applies: (_entity, schemas) => schemas.some(({ timeseries }) => timeseries),
});
export const relationshipsTab = tab('Relationships', Relationships, { showsPast: false });

/** Lists the entities at the other end of some relationships. `byType` gives each type of relationship a heading. */
export function relatedTab(
  label: string,
  relation: Relation,
  { empty = `No ${label.toLowerCase()}`, byType }: { empty?: string; byType?: boolean } = {},
): Tab {
  return tab(
    label,
    ({ entity }) => <RelatedEntities urn={entity.urn} relation={relation} empty={empty} byType={byType} />,
    {
      showsPast: false,
    },
  );
}

/** Lists the entities whose search field holds a name of this one, of every type or of one. */
export function matchingTab(
  label: string,
  field: string,
  { empty = `No ${label.toLowerCase()}`, type }: { empty?: string; type?: string } = {},
): Tab {
  return tab(
    label,
    ({ entity }) => <Matching filter={viewsOf(entity).map(({ urn }) => `${field}:${urn}`)} type={type} empty={empty} />,
    {
      showsPast: false,
    },
  );
}

/** Lists entities that the entity's own aspects name. */
export function listTab(label: string, urnsOf: (entity: EntityView) => readonly string[]): Tab {
  return tab(label, ({ entity }) => <PreviewList urns={urnsOf(entity)} />, {
    applies: (entity) => urnsOf(entity).length > 0,
  });
}
