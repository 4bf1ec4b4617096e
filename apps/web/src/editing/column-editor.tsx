import { useMemo, type ReactNode } from 'react';
import { columnName } from '#base/columns';
import { columnEditPlace } from '#core/profile';
import type { EntityProps } from '../registry/entity-registry.js';
import type { Column, EntityView } from '../registry/entity-view.js';
import { columnCovers } from '../sources/covers.js';
import { DescriptionSource } from '../sources/description-source.js';
import { Description } from './description.js';
import { writeOver } from './description-editor.js';
import { EditNotices } from './edit-notices.js';
import { Labels } from './labels.js';
import type { Write } from './save.js';
import { LABELS, patchAt, pathIn, type LabelKind } from './statement-edits.js';

/** The description, tags and terms of a column, in its dialog. */
export function ColumnEditor({ entity, column }: EntityProps & { column: Column }): ReactNode {
  const { fieldPath, description } = column;
  const subjectName = `the column ${columnName(fieldPath)}`;
  const isEditable = column.from.some(({ aspect }) => aspect === 'schemaMetadata');
  const covers = useMemo(() => columnCovers(entity), [entity]);
  const columnIn = ({ columns }: EntityView): Column | undefined =>
    columns?.find((each) => each.fieldPath === fieldPath);

  function write(latest: EntityView, text: string): Write {
    const current = columnIn(latest);
    if (!current) throw new Error('This column has been dropped. Your text is not saved.');
    const place = columnEditPlace(current, entity.urn);
    const places = current.description?.edited ? current.description.from : text ? [place] : [];
    return writeOver(
      latest,
      places.map((at) => patchAt(at, text ? 'add' : 'remove', pathIn(at, 'description'), text)),
    );
  }
  const labels = (kind: LabelKind): ReactNode => (
    <Labels
      entity={entity}
      subject={columnEditPlace(column, entity.urn)}
      subjectName={subjectName}
      kind={kind}
      labels={column[LABELS[kind].list]}
      places={[...column.from, ...column.edits]}
    />
  );

  return (
    <>
      <Description
        entity={entity}
        fieldPath={fieldPath}
        subjectName={subjectName}
        coversSource
        textOf={(view) => columnIn(view)?.description?.text}
        write={isEditable ? write : undefined}
      >
        {description && isEditable && (
          <DescriptionSource
            entity={entity}
            subjectName={subjectName}
            from={description.from}
            field="description"
            cover={covers.find((cover) => cover.column === column)}
          />
        )}
      </Description>
      {isEditable && labels('tag')}
      {isEditable && labels('glossaryTerm')}
      <EditNotices />
    </>
  );
}
