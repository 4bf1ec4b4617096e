import { BookOpen, BookText, Globe, ListChecks, Tag } from 'lucide-react';
import type { JsonObject } from '#base/json';
import type { EntityData } from '../api/entities.js';
import { profileWith } from '../profile/profile.js';
import { aspectsTab, matchingTab, overviewTab, propertiesTab } from '../profile/tabs.js';
import { DomainAssets } from '../vocabulary/domain-assets.js';
import { PropertyAssets } from '../vocabulary/property-assets.js';
import { RelatedTerms } from '../vocabulary/related-terms.js';
import type { EntityEntry } from './entity-registry.js';
import type { EntityView } from './entity-view.js';
import { describedIn, mapWithMain, textIn } from './shared-mapping.js';

interface Layout {
  readonly aspectName: string;
  readonly description: string;
  readonly parent?: string;
  /** What the aspect requires beside a name. */
  readonly required?: JsonObject;
}

/** Tags, terms and domains have one aspect, which people edit in place. */
function mapping({ aspectName, description, parent = '', required }: Layout): (data: EntityData) => EntityView {
  return (data) => {
    const view = mapWithMain(data, aspectName);
    const value = view.aspects.get(aspectName) ?? {};
    const parentUrn = textIn(value[parent]);
    return {
      ...view,
      path: parentUrn ? [parentUrn] : [],
      color: /^#[\da-f]{3,8}$/i.exec(textIn(value.colorHex) ?? '')?.[0],
      descriptionField: describedIn(view, aspectName, description, { name: view.name, ...required }),
    };
  };
}

export const tag: Partial<EntityEntry> = {
  icon: Tag,
  Profile: profileWith(matchingTab('Tagged', 'tags', { empty: 'Nothing has this tag' }), aspectsTab),
  map: mapping({ aspectName: 'tagProperties', description: 'description' }),
};

export const glossaryTerm: Partial<EntityEntry> = {
  label: 'Term',
  plural: 'Terms',
  icon: BookText,
  Profile: profileWith(
    matchingTab('Used by', 'glossaryTerms', { empty: 'Nothing uses this term' }),
    { id: 'related-terms', label: 'Related terms', Panel: RelatedTerms },
    propertiesTab,
    aspectsTab,
  ),
  map: mapping({
    aspectName: 'glossaryTermInfo',
    description: 'definition',
    parent: 'parentNode',
    required: { termSource: 'INTERNAL' },
  }),
};

export const glossaryNode: Partial<EntityEntry> = {
  label: 'Term group',
  plural: 'Term groups',
  icon: BookOpen,
  Profile: profileWith(matchingTab('Terms', 'parentNode'), propertiesTab, aspectsTab),
  map: mapping({ aspectName: 'glossaryNodeInfo', description: 'definition', parent: 'parentNode' }),
};

export const domain: Partial<EntityEntry> = {
  icon: Globe,
  Profile: profileWith(
    { id: 'assets', label: 'Assets', Panel: DomainAssets },
    matchingTab('Subdomains', 'parentDomain'),
    propertiesTab,
    aspectsTab,
  ),
  map: mapping({ aspectName: 'domainProperties', description: 'description', parent: 'parentDomain' }),
};

export const structuredProperty: Partial<EntityEntry> = {
  icon: ListChecks,
  Profile: profileWith(
    { id: 'assets', label: 'Assets', Panel: PropertyAssets },
    { ...overviewTab, label: 'Definition' },
    aspectsTab,
  ),
};
