import { Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Label } from '#core/api';
import { columnEditPlace } from '#core/profile';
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
  const subject = columnEditPlace(column, entity.urn);
  const isEditable = column.from.some(({ aspect }) => aspect === 'schemaMetadata');
  const urnsOf = (labels: readonly Label[], edited: boolean): string[] =>
    labels
      .filter(({ from }) => from.some(({ aspect }) => (aspect === subject.aspect) === edited))
      .map(({ urn }) => urn);
  const textOf = ({ columns }: EntityView): string | undefined =>
    columns?.find(({ fieldPath }) => fieldPath === column.fieldPath)?.description?.text;
  const save = (latest: EntityView, text: string): Promise<void> =>
    sendPatchOver(latest, columnDescriptionPatch(subject.urn, subject.fieldPath, text));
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
      {isEditable && (
        <Labels subject={subject} kind="tag" urns={urnsOf(column.tags, true)} fixed={urnsOf(column.tags, false)} />
      )}
      {isEditable && (
        <Labels
          subject={subject}
          kind="glossaryTerm"
          urns={urnsOf(column.terms, true)}
          fixed={urnsOf(column.terms, false)}
        />
      )}
      <Link className="button" to={pages.entity(entity.urn, { tab: 'lineage', column: path, asOf })}>
        <Waypoints size={14} />
        Column lineage
      </Link>
    </Dialog>
  );
}
