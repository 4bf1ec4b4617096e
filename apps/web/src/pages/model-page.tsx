import { Braces } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { groupBy } from '#base/multimap';
import type { EntityDefinition } from '#model/registry';
import { pages, useAddress } from '../address.js';
import { ANY_TYPE, useModel, type Connection, type ModelSchema } from '../api/model.js';
import { useRegistry } from '../registry/entity-registry.js';
import { PageHeading } from '../ui/controls.js';
import { EntityIcon } from '../ui/links.js';
import { counted } from '../ui/names.js';
import { Empty, Loaded } from '../ui/states.js';
import { AspectReference } from './aspect-reference.js';

export default function ModelPage(): ReactNode {
  const name = useAddress().get('entity');
  return (
    <Loaded query={useModel()}>
      {(model) => {
        if (name === undefined) return <EntityTypes model={model} />;
        const entity = model.entity(name);
        return entity ? (
          <EntityReference model={model} entity={entity} />
        ) : (
          <Empty icon={Braces} title={`The model has no entity type “${name}”`} />
        );
      }}
    </Loaded>
  );
}

function EntityTypes({ model }: { model: ModelSchema }): ReactNode {
  const { entities, aspects, registries } = model.definition;
  return (
    <div className="stack">
      <PageHeading title="Model">
        {counted(entities.length, 'entity type')} and {counted(Object.keys(aspects).length, 'aspect')}, from{' '}
        {registries.map(({ id }) => id).join(', ')}. The{' '}
        <a className="link" href="/openapi">
          API reference
        </a>{' '}
        follows from them.
      </PageHeading>
      <div className="cards">
        {entities
          .toSorted((a, b) => a.name.localeCompare(b.name))
          .map(({ name, doc }) => (
            <Link key={name} className="panel group top" to={pages.model(name)}>
              <EntityIcon entityType={name} />
              <span className="grow">
                <span className="strong ellipsis">{name}</span>
                <span className="preview-text small">{doc}</span>
              </span>
            </Link>
          ))}
      </div>
    </div>
  );
}

function EntityReference({ model, entity }: { model: ModelSchema; entity: EntityDefinition }): ReactNode {
  const { plural } = useRegistry().get(entity.name);
  const orderOf = ({ name }: { name: string }): string => (name === entity.keyAspect ? '' : name);
  const schemas = model.aspectsOf(entity.name).sort((a, b) => orderOf(a).localeCompare(orderOf(b)));
  return (
    <div className="stack">
      <div>
        <nav className="breadcrumbs" aria-label="Path">
          <Link to={pages.model()}>Model</Link>
        </nav>
        <PageHeading title={entity.name}>
          {entity.doc}{' '}
          <Link className="link" to={pages.search({ type: entity.name })}>
            Search {plural.toLowerCase()}
          </Link>
        </PageHeading>
      </div>
      <div className="profile-body">
        <div className="stack tight">
          <h2 className="section-title">{counted(schemas.length, 'aspect')}</h2>
          {schemas.map((schema) => (
            <AspectReference key={schema.name} model={model} schema={schema} isKey={schema.name === entity.keyAspect} />
          ))}
        </div>
        <aside className="side-panel" aria-label="Relationships">
          <Edges title="Relationships out" edges={model.outgoing(entity.name)} />
          <Edges title="Relationships in" edges={model.incoming(entity.name)} />
        </aside>
      </div>
    </div>
  );
}

function Edges({ title, edges }: { title: string; edges: readonly Connection[] }): ReactNode {
  return (
    <section className="side-section">
      <h2>{title}</h2>
      {edges.length === 0 && <span className="muted">None</span>}
      {[...groupBy(edges, ({ name }) => name)].map(([name, group]) => (
        <div key={name}>
          <div className="row">
            <span className="strong">{name}</span>
            {group.some(({ isLineage }) => isLineage) && <span className="badge">Lineage</span>}
          </div>
          <div className="chips small">
            {[...new Set(group.map(({ other }) => other))].map((other) => (
              <Link key={other} className="link" to={pages.model(other === ANY_TYPE ? undefined : other)}>
                {other === ANY_TYPE ? 'any type' : other}
              </Link>
            ))}
          </div>
        </div>
      ))}
    </section>
  );
}
