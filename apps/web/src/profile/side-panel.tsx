import type { ReactNode } from 'react';
import type { AspectSchema } from '../api/model.js';
import { Labels, Owners } from '../editing/sections.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Chips } from '../ui/chip.js';
import { EntityName, LinkedText, OutsideLink } from '../ui/links.js';

/** Offers what the model allows this entity type, so a custom type with `ownership` gets owners. */
export function SidePanel({ entity, schemas }: EntityProps & { schemas: readonly AspectSchema[] }): ReactNode {
  const allows = (name: string): boolean => entity.aspects.has(name) || schemas.some((schema) => schema.name === name);
  const facts = Object.entries(entity.facts).flatMap(([label, value]) => (value ? [{ label, value }] : []));
  return (
    <aside className="side-panel" aria-label="About">
      {allows('ownership') && <Owners entity={entity} />}
      {allows('globalTags') && <Labels subject={entity} kind="tag" urns={entity.tags.map(({ urn }) => urn)} />}
      {allows('glossaryTerms') && (
        <Labels subject={entity} kind="glossaryTerm" urns={entity.terms.map(({ urn }) => urn)} />
      )}
      {entity.domains.length > 0 && (
        <Section title="Domain">
          <Chips urns={entity.domains.map(({ urn }) => urn)} />
        </Section>
      )}
      {entity.structuredProperties.map(({ urn, values }, at) => (
        <Section key={at} title={<EntityName urn={urn} />}>
          {values.map((value, at) => (
            <span key={at}>
              <LinkedText text={String(value)} />
            </span>
          ))}
        </Section>
      ))}
      {entity.links.length > 0 && (
        <Section title="Links">
          {entity.links.map(({ url, description }, at) => (
            <OutsideLink key={at} href={url}>
              {description || url}
            </OutsideLink>
          ))}
        </Section>
      )}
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
