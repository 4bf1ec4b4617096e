import { CircleCheck, SquareCode } from 'lucide-react';
import { profileWith } from '../profile/profile.js';
import { aspectsTab, codeTab, listTab, overviewTab, propertiesTab, resultsTab, statsTab } from '../profile/tabs.js';
import { describeAssertion, ruleOf, type AssertionInfo } from './assertion-rule.js';
import type { EntityEntry } from './entity-registry.js';
import type { EntityView } from './entity-view.js';
import { aspectsIn, codeOf, mapWithMain, SHARED_ASPECTS, textIn } from './shared-mapping.js';

interface ActivityAspects {
  readonly assertionInfo?: AssertionInfo;
  readonly queryProperties?: { name?: string; statement?: { value?: string; language?: string } };
  readonly querySubjects?: { subjects?: { entity: string }[] };
}

const QUERY_NAME_LENGTH = 64;

export const assertion: Partial<EntityEntry> = {
  icon: CircleCheck,
  Profile: profileWith(resultsTab, overviewTab, codeTab, propertiesTab, aspectsTab),
  map(data) {
    const view = mapWithMain(data, 'assertionInfo');
    const info = aspectsIn<ActivityAspects>(data).assertionInfo;
    if (!info) return view;
    const { entity, dataset, statement, logic } = ruleOf(info);
    return {
      ...view,
      name: describeAssertion(info),
      path: [entity ?? dataset ?? []].flat(),
      code: codeOf(statement ?? logic, info.customAssertion ? 'Logic' : 'SQL'),
    };
  },
};

function subjectsOf({ aspects }: EntityView): string[] {
  const { subjects = [] } = (aspects.get('querySubjects') ?? {}) as NonNullable<ActivityAspects['querySubjects']>;
  return subjects.map(({ entity }) => entity);
}

/** Connectors give a query no name, so it goes by how its text begins. */
function openingOf(statement = ''): string | undefined {
  const letters = [...statement.slice(0, 1000).trim().replace(/\s+/g, ' ')];
  return textIn(letters.slice(0, QUERY_NAME_LENGTH).join('') + (letters.length > QUERY_NAME_LENGTH ? '…' : ''));
}

export const query: Partial<EntityEntry> = {
  icon: SquareCode,
  Profile: profileWith(codeTab, listTab('Tables and columns', subjectsOf), statsTab, propertiesTab, aspectsTab),
  previewAspects: [...SHARED_ASPECTS, 'queryProperties'],
  map(data) {
    const view = mapWithMain(data, 'queryProperties');
    const { name, statement } = aspectsIn<ActivityAspects>(data).queryProperties ?? {};
    return {
      ...view,
      name: textIn(name) ?? openingOf(statement?.value) ?? view.name,
      code: codeOf(statement?.value, statement?.language),
    };
  },
};
