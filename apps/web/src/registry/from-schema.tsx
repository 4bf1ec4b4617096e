import { Shapes } from 'lucide-react';
import type { EntityData } from '../api/entities.js';
import { profileWith } from '../profile/profile.js';
import { lineageTab, overviewTab, pointsTab, relationshipsTab } from '../profile/tabs.js';
import { pluralOf, words } from '../ui/names.js';
import { Preview } from '../ui/preview.js';
import type { EntityEntry } from './entity-registry.js';
import type { EntityView } from './entity-view.js';
import { isEditableProperties, mapWithMain } from './shared-mapping.js';

const Profile = profileWith(overviewTab, lineageTab, relationshipsTab, pointsTab);

/** The entry of a type that has none: its aspects are drawn from their schemas, and its name is the one in the index. */
export function entryFromSchema(entityType: string): EntityEntry {
  const label = words(entityType);
  return { label, plural: pluralOf(label), icon: Shapes, map: mapByConvention, Profile, Preview };
}

/** The main aspect is the one that has a description, or else the one named like `sloInfo` or `sloProperties`. */
export function mapByConvention(data: EntityData): EntityView {
  const candidates = data.aspects.filter(({ name }) => !name.startsWith('editable') && name !== 'structuredProperties');
  const main =
    candidates.find(({ value }) => typeof value.description === 'string') ??
    candidates.find(({ name }) => /(Info|Properties)$/.test(name));

  const editable = data.aspects.find(({ name }) => isEditableProperties(name));
  return { ...mapWithMain(data, main?.name ?? '', editable?.name), name: data.displayName };
}
