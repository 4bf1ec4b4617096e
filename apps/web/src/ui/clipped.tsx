import { useState, type ReactNode } from 'react';

const MAX_CHARACTERS = 700;
const MAX_LINES = 14;

/** Shows only the start of what draws a long text, until the reader asks for all of it. */
export function Clipped({ text, children }: { text: string; children: ReactNode }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (text.length <= MAX_CHARACTERS && text.split('\n').length <= MAX_LINES) return children;
  return (
    <>
      <div className={whole ? undefined : 'clipped'}>{children}</div>
      <button className="link" onClick={() => setWhole(!whole)}>
        {whole ? 'Show less' : 'Show all'}
      </button>
    </>
  );
}
