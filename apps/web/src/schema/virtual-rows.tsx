import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import type { ColumnRow } from './column-tree.js';

const ROW_HEIGHT = 41;

/** Only the rows near the window are in the document, so the cost of scrolling does not grow with the schema. */
export function VirtualRows({
  rows,
  opened,
  children,
}: {
  rows: readonly ColumnRow[];
  opened: ColumnRow | undefined;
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
  const openedAt = opened ? rows.indexOf(opened) : -1;
  useEffect(() => {
    if (openedAt >= 0 && scrollMargin > 0) virtualizer.scrollToIndex(openedAt);
  }, [virtualizer, openedAt, scrollMargin]);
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
