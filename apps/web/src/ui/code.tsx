import { lazy, Suspense, type ReactNode } from 'react';

const ColouredSql = lazy(() => import('./coloured-sql.js'));

/** Beyond this, colouring would hold up the page. */
const MOST_COLOURED = 20_000;

export function Code({ text, language }: { text: string; language: string }): ReactNode {
  const isColoured = /sql/i.test(language) && text.length <= MOST_COLOURED;
  return (
    <pre className="code flush">
      <Suspense fallback={text}>{isColoured ? <ColouredSql text={text} /> : text}</Suspense>
    </pre>
  );
}
