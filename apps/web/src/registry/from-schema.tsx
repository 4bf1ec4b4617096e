import { Shapes } from 'lucide-react';
import { pluralOf } from '#base/plurals';
import type { EntityData } from '../api/entities.js';
import { profileWith } from '../profile/profile.js';
import {
  aspectsTab,
  lineageTab,
  overviewTab,
  pointsTab,
  propertiesTab,
  relationshipsTab,
  type Tab,
} from '../profile/tabs.js';
import { withoutHash, words } from '../ui/names.js';
import { Preview } from '../ui/preview.js';
import type { EntityEntry } from './entity-registry.js';
import type { EntityView } from './entity-view.js';
import { isEditableProperties, mapShared, mapWithMain } from './shared-mapping.js';

const lineageIfAny: Tab = {
  ...lineageTab,
  applies: ({ entityType }, _schemas, model) => model?.hasLineage(entityType) ?? false,
};
const Profile = profileWith(overviewTab, lineageIfAny, relationshipsTab, pointsTab, propertiesTab, aspectsTab);

/** The entry of a type that has none: its aspects are drawn from their schemas, and its name is the one in the index. */
export function entryFromSchema(entityType: string): EntityEntry {
  const label = words(entityType);
  return { label, plural: pluralOf(label), icon: Shapes, map: mapByConvention, Profile, Preview };
}

/** The main aspect is the one that has a description, or else the one named like `sloInfo` or `sloProperties`. */
export function mapByConvention(data: EntityData): EntityView {
  const candidates = data.aspects.filter(({ name }) => !name.startsWith('editable') && name !== 'structuredProperties');
  const [described] = mapShared(data).describedIn ?? [];
  const main =
    candidates.find(({ name }) => name === described?.aspect && name !== 'documentation') ??
    candidates.find(({ value }) => typeof value.description === 'string') ??
    candidates.find(({ name }) => /(Info|Properties)$/.test(name));

  const editable = data.aspects.find(({ name }) => isEditableProperties(name));
  return { ...mapWithMain(data, main?.name ?? '', editable?.name), name: withoutHash(data.displayName) };
}
