import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { parseUrn } from '#base/urn';
import type { ForeignKey } from '#core/api';
import { pages, useAsOf } from '../address.js';
import { FromNames } from '../profile/names-bar.js';
import type { EntityProps } from '../registry/entity-registry.js';
import type { Column } from '../registry/entity-view.js';
import { EntityName, useEntityPage } from '../ui/links.js';
import { Markdown } from '../ui/markdown.js';

/** What a column's dialog shows beside what can be edited there. */
export function ColumnFacts({ entity, column }: EntityProps & { column: Column }): ReactNode {
  const keys = entity.foreignKeys?.filter(({ columns }) => columns.includes(column.fieldPath)) ?? [];
  return (
    <>
      {furtherDocumentation(column).map(({ text, from }) => (
        <section key={text} className="side-section">
          <h2>Documentation</h2>
          <Markdown text={text} />
          <FromNames entity={entity} places={from} />
        </section>
      ))}
      {column.structuredProperties.length > 0 && (
        <section className="side-section">
          <h2>Properties</h2>
          {column.structuredProperties.map((property, at) => (
            <div key={at} className="row">
              <PropertyChip property={property} />
              <FromNames entity={entity} places={property.from} />
            </div>
          ))}
        </section>
      )}
      {keys.length > 0 && (
        <section className="side-section">
          <h2>References</h2>
          <References column={column} keys={keys} />
        </section>
      )}
    </>
  );
}

/** A structured property of a column, with its values. */
export function PropertyChip({ property }: { property: Column['structuredProperties'][number] }): ReactNode {
  const values = property.values.map(String);
  return (
    <span className="chip">
      <Link to={useEntityPage(property.urn)}>
        <span className="ellipsis">
          <EntityName urn={property.urn} />:{' '}
          {values.map((value, at) => (
            <strong key={at}>
              {at > 0 && ', '}
              {parseUrn(value).ok ? <EntityName urn={value} /> : value}
            </strong>
          ))}
        </span>
      </Link>
    </span>
  );
}

/** The column that this one refers to by each of these foreign keys. */
export function References({ column, keys }: { column: Column; keys: readonly ForeignKey[] }): ReactNode {
  const asOf = useAsOf();
  return keys.map(({ name, columns, foreignDataset, foreignColumns }, at) => {
    const field = foreignColumns[columns.indexOf(column.fieldPath)];
    return (
      <Link
        key={at}
        className="entity-link"
        to={pages.entity(foreignDataset, { tab: 'schema', field, asOf })}
        title={`Foreign key ${name} (${columns.join(', ')})`}
      >
        <ArrowRight size={13} role="img" aria-label="References" />
        <span className="ellipsis">
          <EntityName urn={foreignDataset} />
          {field && `.${field}`}
        </span>
      </Link>
    );
  });
}

/** Its documentation, apart from what shows as its description. */
export function furtherDocumentation({ documentation, description }: Column): Column['documentation'] {
  return documentation.filter(({ text }) => text !== description?.text);
}
