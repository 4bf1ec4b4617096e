import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight, Columns3, KeyRound } from 'lucide-react';
import { useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { useAddress } from '../address.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Chips } from '../ui/chip.js';
import { FindBox } from '../ui/controls.js';
import { counted } from '../ui/names.js';
import { firstLine } from '../ui/preview.js';
import { Empty } from '../ui/states.js';
import { ColumnDialog } from './column-dialog.js';
import { columnTree, visibleRows, type ColumnRow } from './column-tree.js';

const ROW_HEIGHT = 41;
const MAX_INDENT = 8;

export default function SchemaTable({ entity }: EntityProps): ReactNode {
  const address = useAddress();
  const [folded, setFolded] = useState<ReadonlySet<number>>(new Set());
  const find = address.get('find') ?? '';
  const all = useMemo(() => columnTree(entity.columns ?? []), [entity.columns]);
  const rows = useMemo(() => visibleRows(all, folded, find), [all, folded, find]);
  const opened = all.find(({ column }) => column.fieldPath === address.get('field'));

  function toggle(id: number): void {
    const next = new Set(folded);
    if (!next.delete(id)) next.add(id);
    setFolded(next);
  }

  if (all.length === 0) return <Empty icon={Columns3} title="No schema has been ingested" />;
  return (
    <section className="stack tight">
      <div className="row">
        <h2 className="section-title grow">
          {find && `${rows.length.toLocaleString()} of `}
          {counted(all.length, 'column')}
        </h2>
        <FindBox label="Find a column" />
      </div>
      <div className="panel schema" role="table" aria-label="Columns" aria-rowcount={rows.length + 1}>
        <div className="schema-row head" role="row">
          <span role="columnheader">Column</span>
          <span role="columnheader">Type</span>
          <span role="columnheader">Description</span>
        </div>
        <VirtualRows rows={rows}>
          {(row) => (
            <Cells
              row={row}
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

/** Only the rows near the window are in the document, so the cost of scrolling does not grow with the schema. */
function VirtualRows({
  rows,
  children,
}: {
  rows: readonly ColumnRow[];
  children: (row: ColumnRow) => ReactNode;
}): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const [scrollMargin, setScrollMargin] = useState(0);
  useLayoutEffect(() => {
    // What stands above the table changes height as its description loads or is edited.
    const observer = new ResizeObserver(() =>
      setScrollMargin((body.current?.getBoundingClientRect().top ?? 0) + scrollY),
    );
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  const virtualizer = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 15,
    scrollMargin,
    useFlushSync: false,
  });
  return (
    <div ref={body} className="schema-rows" role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
      {virtualizer.getVirtualItems().map(({ index, start }) => {
        const row = rows[index];
        return (
          row && (
            <div
              key={row.id}
              ref={virtualizer.measureElement}
              data-index={index}
              className="schema-row"
              role="row"
              aria-rowindex={index + 2}
              style={{ top: start - scrollMargin }}
            >
              {children(row)}
            </div>
          )
        );
      })}
    </div>
  );
}

interface CellsProps {
  readonly row: ColumnRow;
  readonly isFolded: boolean;
  readonly onToggle: () => void;
  readonly onOpen: () => void;
}

function Cells({ row: { column, name, path, depth, hasChildren }, isFolded, onToggle, onOpen }: CellsProps): ReactNode {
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
        <Chips urns={[...column.tags, ...column.terms].map(({ urn }) => urn)} max={4} />
      </span>
    </>
  );
}
