import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { parseUrn } from '#base/urn';
import type { ForeignKey } from '#core/api';
import { pages, useAsOf } from '../address.js';
import type { Column } from '../registry/entity-view.js';
import { EntityName, useEntityPage } from '../ui/links.js';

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
