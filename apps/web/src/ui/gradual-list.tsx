import { useState, type ReactNode } from 'react';

interface GradualListProps<Item> {
  readonly items: readonly Item[];
  /** How many show at first. */
  readonly first?: number;
  readonly children: (shown: readonly Item[]) => ReactNode;
}

const STEP = 50;

/** Draws a list that has loaded whole a step at a time, because each row may ask the server for more. */
export function GradualList<Item>({ items, first = STEP, children }: GradualListProps<Item>): ReactNode {
  const [count, setCount] = useState(first);
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <button className="button more" onClick={() => setCount(count + STEP)}>
          Show more
        </button>
      )}
    </>
  );
}
