import { ChevronRight, Columns3, KeyRound } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { columnMatcher } from '#base/columns';
import { appendTo } from '#base/multimap';
import type { ForeignKey } from '#core/api';
import { useAddress } from '../address.js';
import { useNames } from '../api/entities.js';
import { placesLabel, viewsOf } from '../profile/asset-names.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { ColumnNotices } from '../sources/column-notices.js';
import { Chips } from '../ui/chip.js';
import { FindBox } from '../ui/controls.js';
import { firstLine } from '../ui/first-line.js';
import { counted } from '../ui/names.js';
import { Empty, Failed } from '../ui/states.js';
import { ColumnDialog } from './column-dialog.js';
import { furtherDocumentation, PropertyChip, References } from './column-facts.js';
import { findableText, labelUrnsOf } from './column-text.js';
import { columnTree, visibleRows, type ColumnRow } from './column-tree.js';
import { VirtualRows } from './virtual-rows.js';

const MAX_INDENT = 8;

export default function SchemaTable({ entity }: EntityProps): ReactNode {
  const address = useAddress();
  const [folded, setFolded] = useState<ReadonlySet<number>>(new Set());
  const find = address.get('find') ?? '';
  const all = useMemo(() => columnTree(entity.columns ?? []), [entity.columns]);
  const labels = useMemo(() => [...new Set(entity.columns?.flatMap(labelUrnsOf))], [entity.columns]);
  const names = useNames(find ? labels : []);
  const rows = useMemo(
    () => visibleRows(all, folded, find, (column) => findableText(column, names.data)),
    [all, folded, find, names.data],
  );
  const field = address.get('field');
  const opened = useMemo(() => (field === undefined ? undefined : rowAt(all, field)), [all, field]);
  const keys = useMemo(() => keysByColumn(entity.foreignKeys), [entity.foreignKeys]);
  const schemas = viewsOf(entity).filter(({ aspects }) => aspects.has('schemaMetadata')).length;

  function toggle(id: number): void {
    const next = new Set(folded);
    if (!next.delete(id)) next.add(id);
    setFolded(next);
  }

  if (all.length === 0) return <Empty icon={Columns3} title="No schema has been ingested" />;
  return (
    <section className="stack tight">
      <ColumnNotices entity={entity} />
      <div className="row">
        <h2 className="section-title grow">
          {find && `${rows.length.toLocaleString()} of `}
          {counted(all.length, 'column')}
        </h2>
        <FindBox label="Find a column" />
      </div>
      {names.error && <Failed error={names.error} retry={names.refetch} />}
      {field !== undefined && !opened && <p className="notice warning">This schema has no column “{field}”.</p>}
      <div className="panel schema" role="table" aria-label="Columns" aria-rowcount={rows.length + 1}>
        <div className="schema-row head" role="row">
          <span role="columnheader">Column</span>
          <span role="columnheader">Type</span>
          <span role="columnheader">Description</span>
        </div>
        <VirtualRows rows={rows} opened={opened}>
          {(row) => (
            <Cells
              row={row}
              foreignKeys={keys.get(row.column.fieldPath) ?? []}
              onlyIn={row.column.from.length < schemas ? placesLabel(entity, row.column.from) : undefined}
              isFolded={folded.has(row.id) && !find}
              onToggle={() => toggle(row.id)}
              onOpen={() => address.replace({ field: row.column.fieldPath })}
            />
          )}
        </VirtualRows>
      </div>
      {opened && <ColumnDialog entity={entity} row={opened} onClose={() => address.replace({ field: undefined })} />}
    </section>
  );
}

/** An address may spell the path as any name, edit or `schemaField` entity does. */
function rowAt(rows: readonly ColumnRow[], path: string): ColumnRow | undefined {
  const fieldPath = columnMatcher(rows.map(({ column }) => column.fieldPath))(path);
  return rows.find(({ column }) => column.fieldPath === fieldPath);
}

function keysByColumn(keys: readonly ForeignKey[] = []): Map<string, ForeignKey[]> {
  const byColumn = new Map<string, ForeignKey[]>();
  for (const key of keys) for (const column of key.columns) appendTo(byColumn, column, key);
  return byColumn;
}

interface CellsProps {
  readonly row: ColumnRow;
  readonly foreignKeys: readonly ForeignKey[];
  /** The names that have it, if another name's schema lacks it. */
  readonly onlyIn: string | undefined;
  readonly isFolded: boolean;
  readonly onToggle: () => void;
  readonly onOpen: () => void;
}

function Cells({ row, foreignKeys, onlyIn, isFolded, onToggle, onOpen }: CellsProps): ReactNode {
  const { column, name, path, depth, hasChildren } = row;
  return (
    <>
      <span
        role="cell"
        className="column-name"
        style={{ marginLeft: Math.min(depth, MAX_INDENT) * 20 + (depth > 0 && !hasChildren ? 14 : 0) }}
      >
        {hasChildren && (
          <button className="fold" aria-expanded={!isFolded} aria-label={`Fields of ${path}`} onClick={onToggle}>
            <ChevronRight size={14} />
          </button>
        )}
        <button className="strong ellipsis" title={path} onClick={onOpen}>
          {name}
        </button>
        {column.isKey && <KeyRound size={13} className="key" role="img" aria-label="Key" />}
      </span>
      <span role="cell" className="mono muted ellipsis" title={column.type}>
        {column.type}
      </span>
      <span role="cell" className="column-about">
        {column.description && <span className="preview-text">{firstLine(column.description.text)}</span>}
        {furtherDocumentation(column).map(({ text }) => (
          <span key={text} className="preview-text">
            {firstLine(text)}
          </span>
        ))}
        <Chips urns={[...column.tags, ...column.terms].map(({ urn }) => urn)} max={4} />
        {column.structuredProperties.map((property, at) => (
          <PropertyChip key={at} property={property} />
        ))}
        <References column={column} keys={foreignKeys} />
        {onlyIn && <span className="badge">Only in {onlyIn}</span>}
      </span>
    </>
  );
}
