import { User, Users } from 'lucide-react';
import { profileWith } from '../profile/profile.js';
import { aspectsTab, matchingTab, relatedTab } from '../profile/tabs.js';
import type { EntityEntry } from './entity-registry.js';
import { aspectsIn, mapShared, mapWithMain, textIn } from './shared-mapping.js';

interface Contact {
  readonly displayName?: string;
  readonly title?: string;
  readonly email?: string;
  readonly slack?: string;
}

interface PeopleAspects {
  readonly corpUserInfo?: Contact & { fullName?: string; departmentName?: string; managerUrn?: string };
  readonly corpUserEditableInfo?: Contact;
  readonly corpGroupInfo?: Contact;
  readonly corpGroupEditableInfo?: Contact;
}

const MEMBERSHIP = ['IsMemberOfGroup', 'IsMemberOfNativeGroup'];
const ownedTab = matchingTab('Owns', 'owners', { empty: 'Owns nothing' });

export const corpuser: Partial<EntityEntry> = {
  label: 'User',
  plural: 'Users',
  icon: User,
  Profile: profileWith(ownedTab, relatedTab('Groups', { types: MEMBERSHIP, direction: 'OUTGOING' }), aspectsTab),
  map(data) {
    const { corpUserInfo: info, corpUserEditableInfo: edited } = aspectsIn<PeopleAspects>(data);
    return {
      ...mapShared(data),
      name: textIn(edited?.displayName) ?? textIn(info?.displayName) ?? textIn(info?.fullName) ?? data.displayName,
      subtitle: edited?.title ?? info?.title,
      descriptionField: { aspectName: 'corpUserEditableInfo', field: 'aboutMe' },
      facts: {
        Email: edited?.email ?? info?.email,
        Slack: edited?.slack,
        Department: info?.departmentName,
        Manager: info?.managerUrn,
      },
    };
  },
};

export const corpGroup: Partial<EntityEntry> = {
  label: 'Group',
  plural: 'Groups',
  icon: Users,
  Profile: profileWith(ownedTab, relatedTab('Members', { types: MEMBERSHIP, direction: 'INCOMING' }), aspectsTab),
  map(data) {
    const { corpGroupInfo: info, corpGroupEditableInfo: edited } = aspectsIn<PeopleAspects>(data);
    return {
      ...mapWithMain(data, 'corpGroupInfo', 'corpGroupEditableInfo'),
      name: textIn(info?.displayName) ?? data.displayName,
      facts: { Email: edited?.email ?? info?.email, Slack: edited?.slack ?? info?.slack },
    };
  },
};
