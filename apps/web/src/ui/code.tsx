import type { ReactNode } from 'react';
import { getSegments } from 'sql-highlight';

const COLOURED = new Set(['keyword', 'string', 'number', 'comment']);
/** Beyond this, colouring would hold up the page. */
const MAX_COLOURED = 20_000;

export function Code({ text, language }: { text: string; language: string }): ReactNode {
  const isColoured = /sql/i.test(language) && text.length <= MAX_COLOURED;
  return <pre className="code flush">{isColoured ? colouredSql(text) : text}</pre>;
}

function colouredSql(text: string): ReactNode {
  return getSegments(text).map(({ name, content }, at) =>
    // Double quotes hold a name in most dialects.
    COLOURED.has(name) && !content.startsWith('"') ? (
      <span key={at} className={`sql-${name}`}>
        {content}
      </span>
    ) : (
      content
    ),
  );
}
