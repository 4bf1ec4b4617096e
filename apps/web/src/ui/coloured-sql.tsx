import type { ReactNode } from 'react';
import { getSegments } from 'sql-highlight';

const COLOURED = new Set(['keyword', 'string', 'number', 'comment']);

export default function ColouredSql({ text }: { text: string }): ReactNode {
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
