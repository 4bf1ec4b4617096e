import { Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages, useAsOf } from '../address.js';
import { Description } from '../editing/description.js';
import { columnDescriptionPatch } from '../editing/patches.js';
import { Labels } from '../editing/sections.js';
import { sendPatchOver } from '../editing/use-patch.js';
import type { EntityProps } from '../registry/entity-registry.js';
import type { EntityView } from '../registry/entity-view.js';
import { Dialog } from '../ui/dialog.js';
import type { ColumnRow } from './column-tree.js';

export function ColumnDialog({
  entity,
  row: { column, path },
  onClose,
}: EntityProps & { row: ColumnRow; onClose: () => void }): ReactNode {
  const asOf = useAsOf();
  const subject = { urn: entity.urn, fieldPath: column.editPath ?? column.fieldPath };
  const isEditable = entity.aspects.has('schemaMetadata');
  const textOf = ({ columns }: EntityView): string | undefined =>
    columns?.find(({ fieldPath }) => fieldPath === column.fieldPath)?.description;
  const save = (latest: EntityView, text: string): Promise<void> =>
    sendPatchOver(latest, columnDescriptionPatch(latest.urn, subject.fieldPath, text));
  return (
    <Dialog title={path} onClose={onClose}>
      <div className="row wrap">
        <code>{column.type}</code>
        {column.isKey && <span className="badge">Key</span>}
        {column.isPartition && <span className="badge">Partition key</span>}
        {column.nullable && <span className="badge">Nullable</span>}
      </div>
      <Description
        entity={entity}
        fieldPath={column.fieldPath}
        coversSource
        textOf={textOf}
        save={isEditable ? save : undefined}
      />
      {isEditable && <Labels subject={subject} kind="tag" urns={column.addedTags} fixed={column.tags} />}
      {isEditable && <Labels subject={subject} kind="glossaryTerm" urns={column.addedTerms} fixed={column.terms} />}
      <Link className="button" to={pages.entity(entity.urn, { tab: 'lineage', column: path, asOf })}>
        <Waypoints size={14} />
        Column lineage
      </Link>
    </Dialog>
  );
}
