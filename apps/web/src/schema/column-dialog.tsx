import { Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages, useAsOf } from '../address.js';
import { ColumnEditor } from '../editing/column-editor.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Dialog } from '../ui/dialog.js';
import { ColumnFacts } from './column-facts.js';
import type { ColumnRow } from './column-tree.js';

export function ColumnDialog({
  entity,
  row: { column, path },
  onClose,
}: EntityProps & { row: ColumnRow; onClose: () => void }): ReactNode {
  const asOf = useAsOf();
  return (
    <Dialog title={path} onClose={onClose}>
      <div className="row wrap">
        <code>{column.type}</code>
        {column.isKey && <span className="badge">Key</span>}
        {column.isPartition && <span className="badge">Partition key</span>}
        {column.nullable && <span className="badge">Nullable</span>}
      </div>
      <ColumnEditor entity={entity} column={column} />
      <ColumnFacts entity={entity} column={column} />
      <Link className="button" to={pages.entity(entity.urn, { tab: 'lineage', column: path, asOf })}>
        <Waypoints size={14} />
        Column lineage
      </Link>
    </Dialog>
  );
}
