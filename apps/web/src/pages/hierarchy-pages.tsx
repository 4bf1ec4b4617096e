import { BookOpen, Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageHeading } from '../ui/controls.js';
import { Empty } from '../ui/states.js';
import { Hierarchy } from '../vocabulary/hierarchy.js';

export function DomainsPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Domains">The parts of the business, and the assets that belong to each.</PageHeading>
      <Hierarchy
        types={['DOMAIN']}
        parentField="parentDomain"
        usedIn={['domains']}
        empty={<Empty icon={Globe} title="No domains yet" />}
      />
    </div>
  );
}

export function GlossaryPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Glossary">Shared definitions, and the assets that use them.</PageHeading>
      <Hierarchy
        types={['GLOSSARY_NODE', 'GLOSSARY_TERM']}
        parentField="parentNode"
        usedIn={['glossaryTerms', 'isRelatedTerms', 'hasRelatedTerms', 'values', 'relatedTerms']}
        empty={<Empty icon={BookOpen} title="No terms yet" />}
      />
    </div>
  );
}
