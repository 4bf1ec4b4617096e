import type { ReactNode } from 'react';
import type { AspectSchema } from '../api/model.js';
import { EditableSections } from '../editing/sections.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { LinkedText } from '../ui/links.js';

export function SidePanel({ entity, schemas }: EntityProps & { schemas: readonly AspectSchema[] }): ReactNode {
  const facts = Object.entries(entity.facts).flatMap(([label, value]) => (value ? [{ label, value }] : []));
  return (
    <aside className="side-panel" aria-label="About">
      <EditableSections entity={entity} schemas={schemas} />
      {facts.map(({ label, value }) => (
        <Section key={label} title={label}>
          <LinkedText text={value} />
        </Section>
      ))}
      <Section title="URN">
        <code className="urn">{entity.urn}</code>
      </Section>
    </aside>
  );
}

function Section({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="side-section">
      <h2>{title}</h2>
      {children}
    </section>
  );
}
